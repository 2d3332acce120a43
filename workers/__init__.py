"""Process roles: their pools, warm-up, supervision and health."""
