"""Importing this registers every task that changes a catalogue."""

from tasks import editors, inbox, models, night, recluster, repair, settle, templates, upkeep, usage

__all__ = [
    "editors",
    "inbox",
    "models",
    "night",
    "recluster",
    "repair",
    "settle",
    "templates",
    "upkeep",
    "usage",
]
