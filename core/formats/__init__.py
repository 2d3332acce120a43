"""Readers for the files that newsrooms bring."""
