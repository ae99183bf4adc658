"""One short script per lifecycle event. `main.py` runs them."""
