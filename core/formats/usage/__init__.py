"""The parts of reading a usage table: its rows, its columns and its numbers."""
