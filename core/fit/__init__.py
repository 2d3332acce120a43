"""Copy fitting: what a template holds, and whether a story fits it."""
