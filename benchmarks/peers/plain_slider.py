"""The page that most people would write: `st.slider`, and scikit-learn on each rerun."""

import sys

import pandas as pd
import streamlit as st
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

table = st.cache_resource(pd.read_csv)(sys.argv[1])
flagged = table["score"] >= st.slider("Threshold", 0.0, 1.0, 0.5)
cells = confusion_matrix(table["label"], flagged).ravel()
rates = precision_recall_fscore_support(table["label"], flagged, average="binary", zero_division=0)
st.text(f"{cells} {rates[:3]}")
