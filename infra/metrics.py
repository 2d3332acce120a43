"""Prometheus metrics."""

from prometheus_client import Counter, Histogram

_SECONDS = (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3600)

_task_seconds = Histogram("makeready_task_seconds", "Time spent in a task", ["task"], buckets=_SECONDS)
_task_errors = Counter("makeready_task_errors", "Tasks that ended in an error reply", ["task", "code"])


def observe_task(task: str, seconds: float, error_code: str | None) -> None:
    _task_seconds.labels(task).observe(seconds)
    if error_code:
        _task_errors.labels(task, error_code).inc()
