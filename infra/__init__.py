"""The outside world: settings, the object store, Celery and Prometheus."""
