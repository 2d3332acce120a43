"""Jobs: each loads from the store, calls `core` and publishes."""
