"""What a user would write without this product: FILE POSITIVE [read_csv options as JSON]."""

import json
import sys

import pandas as pd
from sklearn.metrics import precision_recall_curve

path, positive, options = sys.argv[1], json.loads(sys.argv[2]), json.loads(sys.argv[3])
readers = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}
table = readers[path.rpartition(".")[2]](path, **options)
precision, recall, thresholds = precision_recall_curve(
    table["label"] == positive, table["score"], sample_weight=table.get("weight")
)
print(thresholds[(2 * precision * recall / (precision + recall + 1e-300))[:-1].argmax()])
