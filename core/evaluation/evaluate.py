"""The whole evaluation of one published version."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.evaluation.accuracy import accuracy
from core.evaluation.examples import examples
from core.evaluation.metrics import Judge, head_size
from core.evaluation.results import Census, Cluster, Evaluation
from core.evaluation.scenarios import scenarios, sweep
from core.evaluation.stories import run_stories
from core.progress import Progress, unreported
from core.recommend.shelf import Shelf
from core.tdiou.outlines import outline
from core.templates.roles import Role
from core.templates.template import Template


def evaluate(
    shelf: Shelf, templates: Sequence[Template], progress: Progress = unreported, *, fine_tuned: bool = False
) -> Evaluation:
    """`templates` stand in the shelf's order. `fine_tuned` says that the model was trained on them."""
    if [template.id for template in templates] != shelf.table.ids:
        raise ValueError("the templates are not the shelf's, in its order")
    if len(templates) < 2:
        return Evaluation(
            version=shelf.version,
            catalogue=census(shelf),
            scenarios={},
            stories=None,
            examples=[],
            model=None,
        )
    outlines, usages, swept = outline(templates), scenarios(shelf), {}
    for name, scenario in usages.items():
        swept[name] = sweep(scenario, outlines)
        progress("Comparing methods", len(swept), len(usages))
    judge = Judge(shelf, outlines)
    return Evaluation(
        version=shelf.version,
        catalogue=census(shelf),
        scenarios=swept,
        stories=run_stories(shelf, judge, progress),
        examples=examples(shelf, judge),
        model=accuracy(shelf.distances, outlines, fine_tuned),
    )


def census(shelf: Shelf) -> Census:
    """Figures 3 and 4 of the template paper."""
    table, uses = shelf.table, np.bincount(shelf.clusters, shelf.usage)
    return Census(
        templates=len(table),
        head=head_size(len(table)),
        usage=sorted(shelf.usage.tolist(), reverse=True),
        by_columns=Counter(sorted(table.columns.tolist())),
        by_photos=Counter(sorted(table.counts[Role.PHOTO].tolist())),
        aspect_ratios=np.sort(table.width / table.height).round(4).tolist(),
        clusters=[
            Cluster(id=cluster, templates=size, usage=int(uses[cluster]))
            for cluster, size in Counter(shelf.clusters.tolist()).most_common()
        ],
    )
