"""A catalogue's news in the store, and in the memory of those who serve it."""
