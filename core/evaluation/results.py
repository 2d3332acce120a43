"""What an evaluation found. As JSON, this is the output of `makeready evaluate --json`."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, Self

from core.gmn.quality import Quality
from core.values import Value

MethodName = Literal["MostPopular", "CClusDiv", "AClusDiv", "trs", "spread"]
ScenarioName = Literal["ODD", "ISD"]

# A request's defaults, which are also the paper's for figures 6, 9 and 10.
LIST_LENGTH, DEFAULT_CAP = 5, 2
BOLD_KEEP = 0.9  # shows what an editor gets by asking for more variety


class Band(Value):
    """A measure over a method's seeds. A method that draws no lots has one value."""

    mean: float
    min: float
    max: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(mean=fmean(values), min=min(values), max=max(values))


class Scores(Value):
    diversity: Band  # the mean distance within the list, by the model
    tdiou_diversity: Band  # the same by 1 - tdIoU similarity
    least_distance: Band  # between the two most alike, by the model
    look_alikes: Band  # the share of lists with two templates that tdIoU finds alike
    ndcg: Band | None  # None, like the next, where no template has been used
    long_tail_share: Band | None
    milliseconds: Band


class Setting(Value):
    """One request, with every template admissible, put to every method."""

    n: int
    max_per_cluster: int
    methods: dict[MethodName, Scores]


class Scenario(Value):
    clusters_in_top: list[int]  # among the 1, 2, 3... most used templates
    by_cap: list[Setting]
    by_n: list[Setting]


class Keeping(Scores):
    keep: float


class Stories(Value):
    """A stream of varied stories, each put to every method with a request's defaults."""

    count: int
    with_a_choice: int  # those that fit more templates than a list holds
    catalogue_share_fitting: float  # of templates that fit at least one story
    catalogue_share_recommended: dict[MethodName, Band]
    methods: dict[MethodName, Scores]  # averaged over the stories with a choice; empty if none had one
    spread_by_keep: list[Keeping]  # on the same stories


class ExampleList(Value):
    ids: list[str]
    usage: list[int]
    clusters: list[int]
    tdiou_diversity: float
    ndcg: float | None


class Example(Value):
    asks_for: str
    admissible: int
    lists: dict[MethodName, ExampleList]  # with the first seed
    bold_spread: ExampleList  # with a `keep` of 0.9


class Cluster(Value):
    id: int
    templates: int
    usage: int


class Census(Value):
    templates: int
    head: int  # how many templates the top 4% are
    usage: list[int]  # of each template, highest first
    by_columns: dict[int, int]
    by_photos: dict[int, int]
    aspect_ratios: list[float]  # width over height, rising
    clusters: list[Cluster]  # largest first


class Agreement(Value):
    """The model's distances for the pairs at about one tdIoU distance."""

    tdiou_distance: float
    pairs: int
    percentile_5: float
    median: float
    percentile_95: float


class Accuracy(Quality):
    templates: int  # in the sample that was measured
    includes_training_templates: bool
    mean_absolute_error: float  # of the distance, against 1 - tdIoU similarity
    agreement: list[Agreement]


class Evaluation(Value):
    version: int
    catalogue: Census
    scenarios: dict[ScenarioName, Scenario]  # no ISD without usage, or with one cluster
    stories: Stories | None  # None, like the model's accuracy, with fewer than two templates
    examples: list[Example]
    model: Accuracy | None
