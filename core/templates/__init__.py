"""Article templates as validated values."""
