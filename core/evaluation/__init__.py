"""Section 4 of the template paper, on any catalogue: baselines, metrics and scenarios."""
