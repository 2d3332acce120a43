"""Celery on Redis. Messages are hints; the store says what is owed."""
