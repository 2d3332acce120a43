"""Requests as a desk would send them: no two alike."""

import random
from collections.abc import Sequence
from typing import Any

from core.fit.measuring import measure
from core.fit.settings import Typography
from core.templates.template import Template

_PHOTO_SIZES = ((3000, 2000), (2000, 3000), (4000, 3000), (1920, 1080), (2400, 2400))


def varied_requests(records: Sequence[Template], count: int, seed: int, full: bool) -> list[dict[str, Any]]:
    """Bare ones filter as the paper does; full ones have a story, photos, a slot and neighbours."""
    rng = random.Random(seed)
    return [_full(records, rng) if full else _bare(rng) for _ in range(count)]


def _bare(rng: random.Random) -> dict[str, Any]:
    wanted = rng.choice(
        [{}, {"title": True}, {"title": True, "photo": rng.randint(0, 3)}, {"photo": {"min": 1}}]
    )
    return {"n": 5, "max_per_cluster": rng.choice([1, 2, 2]), "require": wanted}


def _full(records: Sequence[Template], rng: random.Random) -> dict[str, Any]:
    # A story of about the size that some template holds, as stories are written for the paper they go in.
    like = rng.choice(records)
    capacity = measure(like, Typography())
    body = capacity.texts.get("body")
    photos = rng.choices(_PHOTO_SIZES, k=len(capacity.photos) + rng.randint(0, 2))
    return {
        "n": 5,
        "max_per_cluster": rng.choice([1, 2, 2]),
        "article": {
            "title_chars": rng.randint(25, 70),
            "body_chars": round((body.estimated + body.stated if body else 0) * rng.uniform(0.9, 1.1)),
            "photos": [{"width": width, "height": height} for width, height in photos],
        },
        "slot": {"max_width": like.width * rng.uniform(1, 2), "max_height": like.height * rng.uniform(1, 2)},
        "beside": [template.id for template in rng.sample(records, 2)],
    }
