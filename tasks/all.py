"""Importing this registers every task that changes a catalogue."""

from tasks import inbox, models, night, recluster, repair, settle, templates, upkeep, usage

__all__ = ["inbox", "models", "night", "recluster", "repair", "settle", "templates", "upkeep", "usage"]
