"""The news jobs. Importing them imports no torch; running them does."""
