"""Showing what an import found, before anything is stored."""

from collections import Counter
from pathlib import Path

from core.fit.settings import Typography
from core.plurals import counted
from core.preview.sheet import Row, render_sheet
from core.templates.roles import Role
from core.templates.template import TemplateRecord
from makeready.cli.console import print_json, print_table, remark

_MOST_DRAWN = 500


def show_found(records: list[TemplateRecord], typography: Typography, out: Path, *, as_json: bool) -> None:
    if as_json:
        print_json({"templates": [record.as_json() for record in records]})
    else:
        print_table(
            ("Template", "Size", "Elements"),
            ((r.id, _size(r), _elements(r)) for r in records),
            wrap="Elements",
        )
    drawn = [(record.template, f"{record.id} · {_size(record)}") for record in records[:_MOST_DRAWN]]
    heading = f"Found {counted(len(records), 'template')}"
    out.write_text(render_sheet([Row(heading, drawn)], typography, labels=True), encoding="utf-8")
    which = "They are" if len(drawn) == len(records) else f"The first {len(drawn)} are"
    remark(f"{heading} and stored nothing. {which} drawn in {out}.")


def _size(record: TemplateRecord) -> str:
    return f"{record.width:.0f} × {record.height:.0f} mm"


def _elements(record: TemplateRecord) -> str:
    counts = Counter(element.role for element in record.elements)
    return ", ".join(f"{counts[role]} {role}" for role in Role if counts[role])
