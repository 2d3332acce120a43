"""A catalogue's manifest: the user's data, what each model derived from it, and what is served."""

import hashlib
from typing import Any, Literal, Self

from pydantic import Field

from core.catalogue.settings import CatalogueSettings
from core.gmn.quality import Quality
from infra.store.artifacts import Artifact
from infra.store.versioned import Manifest, Record

SpaceName = Literal["space", "next_space"]


class Model(Record):
    number: int  # 1 is the shipped model as it was at the first import
    weights: Artifact
    created_at: float
    job: str | None = None  # the training that made it
    training: dict[str, Any] | None = None  # and what that reported


class Strip(Record):
    """The rows up to `end` that were added together."""

    end: int
    encodings: Artifact
    distances: Artifact


class Plan(Record):
    """A strip too large to compute at once, cut into blocks for the gpu workers."""

    work: str
    templates: Artifact  # JSON Lines, one for each of `layouts`
    layouts: Artifact
    base: int  # the rows that the space had when the plan was made
    ends: tuple[int, ...]  # of each block, among the plan's own rows
    deferred: Artifact | None = None  # layouts of a later large batch, which get the next plan


class Space(Record):
    """One model and all that was derived with it. Rows are layouts, so twin templates share one."""

    model: Model
    quality: Quality | None = None  # on held-out templates, once a training has measured it
    layouts: Artifact | None = None  # each row's layout
    strips: tuple[Strip, ...] = ()
    plan: Plan | None = None
    clusters: Artifact | None = None  # layout -> cluster id
    next_cluster: int = 0
    threshold: float | None = None  # of the last full clustering
    clustered: str | None = None  # a digest of the layouts that it saw

    @property
    def rows(self) -> int:
        return self.strips[-1].end if self.strips else 0


class Published(Record):
    """What is served. It stands alone, whatever has happened to the rest since."""

    version: int
    at: float
    basis: str  # the manifest's, when this was made
    generation: int  # likewise
    sound: bool = True  # false from when damage is found until it is published anew
    settings: CatalogueSettings
    model: int
    profiles: Artifact
    standing: Artifact  # each template's row, cluster and usage
    strips: tuple[Strip, ...]
    tastes: Artifact | None = None
    vectors: Artifact | None = None  # each template's encoding, which tastes are matched with
    templates: int
    clusters: int
    waiting: int  # templates whose distances are still to come

    def serves_the_same_as(self, other: "Published") -> bool:
        served = ("settings", "model", "profiles", "standing", "strips", "tastes")
        return all(getattr(self, field) == getattr(other, field) for field in served)


class CatalogueManifest(Manifest):
    settings: CatalogueSettings = Field(default_factory=CatalogueSettings)
    index: Artifact | None = None
    templates: Artifact | None = None
    baselines: Artifact | None = None
    uses: tuple[Artifact, ...] = ()
    inbox: Artifact | None = None  # the files already taken

    space: Space | None = None
    next_space: Space | None = None  # takes over once it has every template's distances
    earlier: tuple[Space, ...] = ()  # for rollback
    rolled_back_at: float = 0

    tastes: Artifact | None = None  # editors', learned with the model in use
    tastes_basis: str | None = None  # a digest of what the last attempt learned from
    forgettings: int = 0  # so that a learning under way cannot bring a forgotten editor back

    published: Published | None = None

    def space_named(self, name: SpaceName) -> Space | None:
        return self.space if name == "space" else self.next_space

    @property
    def spaces(self) -> list[Space]:
        return [space for space in (self.space, self.next_space, *self.earlier) if space]

    @property
    def basis(self) -> str:
        """A digest of all that a published version is made from."""
        space = self.space
        derived = (space.model.weights, space.clusters, *(s.distances for s in space.strips)) if space else ()
        artifacts = (self.index, self.baselines, self.tastes, *self.uses, *derived)
        parts = [self.settings.model_dump_json(), *(a.sha256 if a else "" for a in artifacts)]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()

    @property
    def unpublished(self) -> bool:
        """Whether something was stored that is not served yet."""
        if self.published is None:
            return self.space is not None
        return self.published.basis != self.basis or self.published.waiting > 0 or not self.published.sound

    def serves_since(self, stored: "CatalogueManifest", *, whole: bool) -> bool:
        """Whether what `stored` held is served; unless `whole`, templates may still wait for distances."""
        if self.published is None or (whole and self.published.waiting):
            return not self.unpublished
        return not self.unpublished or self.published.generation >= stored.generation

    @property
    def serves(self) -> bool:
        return self.published is not None

    @property
    def in_use(self) -> Self:
        return self.but(earlier=())

    @property
    def version(self) -> int:
        return self.published.version if self.published else 0
