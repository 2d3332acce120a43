"""What is computed from the stored templates: distances, clusters and the published version."""
