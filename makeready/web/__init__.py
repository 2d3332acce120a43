"""The HTTP API, and the two pages that use it."""
