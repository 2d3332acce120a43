"""Templates that arrive together: the good ones, and what is wrong with the others."""

from dataclasses import dataclass, field

from core.errors import InvalidInput
from core.templates.template import TemplateRecord

_PROBLEMS_SHOWN = 10


@dataclass
class Batch:
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # worth telling, but no reason to refuse
    _found: dict[str, tuple[str, TemplateRecord]] = field(default_factory=dict)
    _ambiguous: set[str] = field(default_factory=set)

    @property
    def records(self) -> list[TemplateRecord]:
        return [record for id, (_, record) in self._found.items() if id not in self._ambiguous]

    def add(self, data: object, place: str) -> None:
        """Validate one template; `place` says where it stands, such as "sport.jsonl, line 3"."""
        try:
            record = TemplateRecord.parse(data)
        except InvalidInput as error:
            id = data.get("id") if isinstance(data, dict) else None
            named = f", template {str(id)!r:.80}" if isinstance(id, str | int) else ""
            self.problems.append(f"{place}{named}: {error}")
            return
        if record.id in self._found:
            first, _ = self._found[record.id]
            self.problems.append(f"{place}, template {record.id!r}: this id appears twice (also in {first})")
            self._ambiguous.add(record.id)
        else:
            self._found[record.id] = place, record

    def checked(self) -> list[TemplateRecord]:
        """The templates, provided that none was bad."""
        if self.problems:
            hidden = len(self.problems) - _PROBLEMS_SHOWN
            more = [f"and {hidden} more"] if hidden > 0 else []
            raise InvalidInput("\n".join(self.problems[:_PROBLEMS_SHOWN] + more))
        return self.records
