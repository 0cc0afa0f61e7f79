"""The dashboard. `work`, `view`, `actions`, `link` and `history` know nothing of Streamlit."""
