"""The graph-matching network that gives the distance between templates (section 3.2 of the paper)."""
