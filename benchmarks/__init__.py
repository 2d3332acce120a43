"""Each module measures one subject against its targets; `python -m benchmarks [NAME...]` runs them."""
