"""Loading the published version of a catalogue."""

from core.catalogue.distances import Distances
from core.catalogue.profiles import Profiles, ProfileTable
from core.catalogue.settings import CatalogueSettings
from core.catalogue.standing import Standing
from core.recommend.shelf import Shelf
from core.taste.ratings import Ratings, Tastes
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.store.artifacts import Artifact


def load_shelf(catalogue: Catalogue, manifest: CatalogueManifest) -> Shelf:
    """Only what changed since the catalogue last loaded one is fetched."""
    published = manifest.published
    if published is None:
        settings = CatalogueSettings()
        return Shelf(0, settings, ProfileTable([], settings.fit), Distances([]), *Standing.empty()[1:])

    def table() -> ProfileTable:
        profiles = Profiles.model_validate_json(catalogue.artifacts.get(published.profiles))
        return ProfileTable(profiles.templates, published.settings.fit)

    def tastes(learned: Artifact, vectors: Artifact) -> Ratings:
        return catalogue.load(learned, Tastes.from_bytes).bind(columns.ids, catalogue.artifacts.map(vectors))

    columns = catalogue.derived(published.profiles, published.settings.fit, table)
    standing = catalogue.load(published.standing, Standing.from_bytes)
    return Shelf(
        version=published.version,
        settings=published.settings,
        table=columns,
        distances=catalogue.distances(published.strips, standing.rows),
        clusters=standing.clusters,
        usage=standing.usage,
        aged_usage=standing.aged_usage,
        tastes=tastes(published.tastes, published.vectors)
        if published.tastes and published.vectors
        else None,
    )
