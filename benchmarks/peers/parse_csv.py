"""Reads the label and the score of a CSV file with one parser: PARSER FILE. Prints the rows."""

import sys

parser, file = sys.argv[1:]
if parser == "pyarrow":
    import pyarrow.csv

    table = pyarrow.csv.read_csv(
        file,
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(include_columns=["label", "score"]),
    )
    print(table.num_rows)
elif parser == "polars":
    import polars

    print(polars.read_csv(file, columns=["label", "score"]).to_arrow().num_rows)
elif parser == "duckdb":
    import duckdb

    rows = duckdb.read_csv(file, strict_mode=True).select("label", "score")
    print(rows.to_arrow_table().num_rows)
else:
    import threshold_tuner as tt

    print(len(tt.read(file, label="label", score="score").table))
