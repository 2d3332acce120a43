"""A newspaper's templates taken together: their profiles, distances and clusters."""
