"""binclass-tools' interactive confusion matrix, as a page: FILE OUTPUT."""

import sys

import bctools
import pandas as pd

table = pd.read_csv(sys.argv[1])
figure = bctools.confusion_matrix_plot(table["label"], table["score"])[0]
figure.write_html(sys.argv[2])
