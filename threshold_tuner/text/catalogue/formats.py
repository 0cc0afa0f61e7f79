"""Files that cannot be read or written, and notes on those that can."""

TEMPLATES = {
    "too many columns": "The table has {columns:,} columns, and the limit is {limit:,}.",
    "unpacks too large": (
        "The file unpacks to more than its limit of {megabytes:,} MB. Unpack it first, or save it "
        "as Parquet."
    ),
    "pickle": "a pickle, which is never loaded",
    "web page": "a web page or XML, not a table",
    "lfs pointer": "a Git LFS pointer, not the data: run git lfs pull",
    "weka text": "Weka's plain-text output, whose columns can run together",
    "pdf": "a PDF document",
    "feather": "a Feather file",
    "sqlite": "an SQLite database",
    "hdf5": "an HDF5 file",
    "other packing": "packed, but not with gzip or zip",
    "format not read": "{file:q} is {what}. Save the table as CSV or Parquet.",
    "damaged gzip": "{file:q} is a damaged or cut-off gzip file ({cause}).",
    "not one file in zip": "{file:q} holds {found:list}. Unpack it, and open one.",
    "damaged zip": "{file:q} cannot be opened as a workbook or zip. It may be cut off ({cause}).",
    "file changed": "{file:q} has changed or moved since it was opened. Open it again.",
    "packed twice": "{file:q} is packed twice. Unpack it once first.",
    "folder of workbooks": "{folder:q} is a folder with workbooks in it. Name one file.",
    "cannot open": "Cannot open {path!r}: {cause}.",
    "empty file": "{file:q} is empty.",
    "no data rows": "{file:q} has no data rows.",
    "binary data": (
        "{file:q} holds binary data, not a table. The formats that can be read are CSV, Parquet, "
        "Excel, JSON and .npy. If it is text, name its encoding with {choose}."
    ),
    "wrong encoding": "{file:q} cannot be read as {encoding} text: {cause}.",
    "line": "Line {number:,} of {file:q}",
    "bad line": "{line} {fault}",
    "lines do not add up": "starts lines that do not add up to rows. Check their quotes.",
    "stray quote": "{line} opens a quote that was taken as plain text.",
    "cell or rows": (
        "opens a quote, and the {lines} lines up to its end could be one cell or rows of their "
        "own. Remove the quote if it is a stray one, or else save the file as Parquet."
    ),
    "quote never closed": (
        "opens a quote that is never closed at the end of a cell. Close or remove it, unless the "
        "file was cut off."
    ),
    "quote the separator": "Put quotes around a value that holds the separator.",
    "gap among spaces": (
        "With spaces between them, the empty cell cannot be placed. Save it as CSV."
    ),
    "stops in mid-row": "stops in mid-row. The file looks cut off.",
    "uneven row": "has {fields} fields, and the table has {width}: {text:q}. {advice}",
    "not UTF-8": "is not UTF-8 text. Name the file's encoding with {choose}, such as cp1251.",
    "footer skipped": "Skipped {lines:lines} of totals or notes below the table.",
    "from sheet": "The rows are from sheet {sheet:q}, one of {sheets}.",
    "damaged workbook": (
        "{file:q} cannot be opened as a workbook. It may be cut off, protected by a password, or "
        "another kind of document ({cause})."
    ),
    "no such sheet": "{file:q} has no sheet {sheet:q}, only {found:list}.",
    "only hidden sheets": "No visible sheet holds a table of numbers. Use a hidden one?",
    "too many rows for Excel": "Excel holds at most {limit:,} rows. Write .csv or .parquet.",
    "long cell": (
        "The cell in row {row:,} of column {column:q} has {size:,} characters, and Excel holds "
        "{limit:,}. Write .csv or .parquet."
    ),
    "damaged parquet": (
        "{file:q} cannot be read as Parquet. It may be damaged or cut off ({cause})."
    ),
    "uneven JSON rows": "The rows of {file:q} have different lengths.",
    "no table in JSON": "{file:q} is JSON, but holds no single table of rows or columns.",
    "several code blocks": "{file:q} holds several Markdown code blocks. Keep one.",
    "invalid JSON": (
        "{line} is not valid JSON, or the file is cut off: {cause} (column {column:,})."
    ),
    "unreadable JSON": "{file:q} cannot be read as JSON: {cause}.",
    "array not a table": "{file:q} has the shape {shape}, which is not a table.",
    "pickled objects": "{file:q} holds pickled objects, which are never loaded.",
    "damaged array": "{file:q} is damaged or cut off.",
    "not a frame": "Cannot read a {type}. Pass a path or a data frame.",
    "delta table": (
        "{folder:q} is a Delta table, and its folder still holds rows that were removed. Export "
        "the table as Parquet."
    ),
    "unlike parts": (
        "The files in {folder:q} are not parts of one table: {first}, and {other}{how}. Name one "
        "file."
    ),
    "part has": "{file:q} has {columns:list}",
    "in another format": " in another format",
    "from parts": "The rows are from {parts:# file|# files}, in order from {first:q}.",
    "not parts": "Not read, as no part of the table: {files:list}.",
    "in part": "{file:q}: {note}",
    "format not written": "Cannot write {suffix!r} files. Use one of: {known:join, }.",
    "formulas defused": (
        "Text that a spreadsheet would run as a formula got a leading ' ({cells:,} in all). Write "
        ".xlsx, .parquet or .jsonl to keep it as it is."
    ),
}
