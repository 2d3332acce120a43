"""Random stories against random catalogues."""

import re
from random import Random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from core.fit.article import Article
from core.fit.assignment import cheapest
from core.fit.capacity import Capacity, PhotoFrame, Room
from core.fit.settings import FitSettings
from core.fit.table import FitTable

TEXTS = {"body": 3000, "title": 80, "subtitle": 100, "lead": 300, "quote": 120}
COUNT = 40


def random_room(random, most):
    chars = random.randint(1, most)
    return random.choice([Room(1 + chars // 30, chars), Room(1 + chars // 30, 0, chars, chars)])


def random_case(seed, texts):
    random = Random(seed)
    capacities = [
        Capacity(
            texts={name: random_room(random, most) for name, most in texts.items() if random.random() < 0.7},
            photos=[
                PhotoFrame(i, random.uniform(40, 90), 60, random.choice([None, random_room(random, 200)]))
                for i in range(random.choice([0, 1, 1, 2, 2, 3, 4, 5, 8, 9]))
            ],
        )
        for _ in range(COUNT)
    ]
    story = {
        f"{name}_chars": random.choice([None, 0, random.randint(1, most)]) for name, most in texts.items()
    }
    story["photos"] = [
        {
            "width": random.uniform(35, 100),
            "height": 60,
            "caption_chars": random.choice([None, None, 0, 40, 150]),
        }
        for _ in range(random.choice([0, 1, 2, 3, 4, 6, 9, 12, 64]))
    ]
    return FitTable(capacities, FitSettings()), story


def loss(frame, photo):
    """Infinite where the pair is not allowed."""
    ratio = frame["width"] / frame["height"] * photo["height"] / photo["width"]
    cropped, room, caption = 1 - min(ratio, 1 / ratio), frame["caption_chars"], photo["caption_chars"]
    suits = caption is None or not room or room <= 5 * caption <= 6.25 * room
    return cropped if cropped <= 0.25 and suits else np.inf


def test_the_assignment_costs_what_scipys_does():
    rng = np.random.default_rng(0)
    for _ in range(500):
        rows = rng.integers(1, 8)
        costs = rng.integers(0, rng.choice([2, 5, 1000]), (rows, rows + rng.integers(0, 3))).astype(float)
        chosen = cheapest(costs.tolist())
        assert len(set(chosen)) == rows
        assert costs[range(rows), chosen].sum() == costs[linear_sum_assignment(costs)].sum()


@pytest.mark.parametrize("seed", range(40))
def test_photos_fit_whenever_they_can_and_lose_the_least(seed):
    table, story = random_case(seed, {})
    verdict = table.judge(Article.parse(story))
    for index in range(COUNT):
        frames, photos = table.capacity(index)["photos"], story["photos"]
        costs = np.array([[loss(f, p) for p in photos] for f in frames]).reshape(len(frames), len(photos))
        least = costs[linear_sum_assignment(np.minimum(costs, 1000))].sum()
        possible = len(frames) <= len(photos) and least < np.inf
        report = verdict.report(index)
        assert verdict.tests[0][1][index] == report["fits"] == possible
        assert all(fit["fits"] for fit in report["photos"]) == possible
        if possible:
            assert costs[
                range(len(frames)), [fit["photo"] for fit in report["photos"]]
            ].sum() == pytest.approx(least)


def obey(change, story):
    """Edit the story knowing only the sentence."""
    if match := re.fullmatch(r"leave out the (\w+), which has no frame", change):
        story[f"{match[1]}_chars"] = 0
    elif match := re.fullmatch(
        r"(?:add a photo|crop photo (\d+)) .* the ([\d.]+) × ([\d.]+) mm frame", change
    ):
        shape = {"width": float(match[2]), "height": float(match[3])}
        if match[1]:
            story["photos"][int(match[1]) - 1] |= shape
        else:
            story["photos"].append(shape)
    else:
        verb, amount, name, photo = re.fullmatch(
            r"(cut|add|write at least) (\d+) characters? \(\d+ lines?\)"
            r"(?: \w+ the (\w+)(?: of photo (\d+))?)?",
            change.replace(",", ""),
        ).groups()
        owner = story["photos"][int(photo) - 1] if photo else story
        owner[f"{name or 'body'}_chars"] += -int(amount) if verb == "cut" else int(amount)


@pytest.mark.parametrize("seed", range(30))
def test_doing_just_what_the_changes_say_makes_it_fit(seed):
    table, story = random_case(seed, TEXTS)
    verdict = table.judge(Article.parse(story))
    for index in range(COUNT):
        changes = verdict.changes(index)
        assert verdict.report(index)["fits"] == all(mask[index] for _, mask in verdict.tests) == (not changes)
        assert verdict.summary(index) == verdict.summary(index).lower()
        edited = story | {"photos": [dict(photo) for photo in story["photos"]]}
        for change in changes:
            obey(change, edited)
        assert table.judge(Article.parse(edited)).report(index)["fits"], changes


@pytest.mark.parametrize("seed", range(40))
def test_the_first_near_misses_are_the_head_of_the_whole_list(seed):
    table, story = random_case(seed, TEXTS if seed % 2 else {})
    verdict = table.judge(Article.parse(story))
    ranked = np.random.default_rng(seed).permutation(COUNT)
    every = verdict.nearest_misses(ranked, COUNT)
    assert sorted(every) == [index for index in range(COUNT) if not verdict.report(index)["fits"]]
    for n in (1, 3, 5):
        assert verdict.nearest_misses(ranked, n) == every[:n]
