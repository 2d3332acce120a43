"""The evaluation as one HTML page, for a production chief first and an engineer second."""
