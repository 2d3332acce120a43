"""Which photo each caption of a template belongs to."""

import math
from collections.abc import Sequence

from core.fit.outline import Outline
from core.templates.roles import Role


def captions_by_photo(outlines: Sequence[Outline]) -> dict[int, list[int]]:
    """By place among the elements: the closest pairs first, then any caption left to its nearest photo."""
    photos, captions = (
        [index for index, outline in enumerate(outlines) if outline.element.role is role]
        for role in (Role.PHOTO, Role.CAPTION)
    )
    pairs = sorted((_distance(outlines[p], outlines[c]), p, c) for p in photos for c in captions)
    owned: dict[int, list[int]] = {photo: [] for photo in photos}
    free = set(captions)
    for sharing in (False, True):
        for _, photo, caption in pairs:
            if caption in free and (sharing or not owned[photo]):
                owned[photo].append(caption)
                free.remove(caption)
    return owned


def _distance(photo: Outline, caption: Outline) -> float:
    across, down = photo.overlap(caption)
    gap = math.hypot(min(across, 0), min(down, 0))
    # A caption between two photos belongs to the one above it, even if the other is a little closer.
    return gap + 5 * (caption.top < photo.top) + 5 * (across <= 0)
