"""Seeded, generated templates: a sample catalogue, and the layouts that the shipped model learns from."""
