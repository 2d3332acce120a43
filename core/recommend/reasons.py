"""Why each template of a list is there, in words for an editor."""

from collections.abc import Iterator, Sequence

from core.recommend.request import Method
from core.recommend.shelf import Shelf

ONLY_TO_FILL = "Like a template already on the page, and offered only to fill the list"


def reasons(chosen: Sequence[int], best: int, shelf: Shelf, method: Method, personal: bool) -> Iterator[str]:
    """One clause for each chosen template; `best` is the admissible one that ranks first."""
    first_of_its_kind: dict[int, str] = {}
    for place, index in enumerate(chosen, 1):
        used = _times(shelf.usage.item(index))
        kin = first_of_its_kind.get(shelf.clusters.item(index))
        first_of_its_kind.setdefault(shelf.clusters.item(index), shelf.table.ids[index])
        if index == best and personal:
            yield f"The closest to this editor's habits, {used}"
        elif index == best and shelf.usage.item(index):
            yield f"The most popular of the suitable templates, {used}"
        elif method == "popular":
            yield f"Number {place} by popularity, {used}"
        elif place == 1:
            yield f"A good start for a varied list, {used}"
        elif kin is None:
            yield f"A different kind of layout from those before it, {used}"
        else:
            yield f"Another layout of the same kind as {kin}, {used}"


def sentence(reason: str, fit: str) -> str:
    return f"{reason}; {fit}." if fit else f"{reason}."


def _times(uses: int) -> str:
    if uses > 1:
        return f"used {uses:,} times"
    return "used once" if uses else "never used yet"
