"""The options that several commands take."""

from typing import TYPE_CHECKING, Annotated

import typer

from makeready.cli.console import remark

if TYPE_CHECKING:
    from infra.catalogue.catalogue import Catalogue


CatalogueOption = Annotated[str, typer.Option("--catalogue", metavar="NAME", help="One for each newspaper.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def named(name: str) -> "Catalogue":
    """A new name is an empty catalogue, but may be a slip, so the user is told of the others."""
    from core.catalogue.settings import Addressed
    from infra.catalogue.catalogue import all_catalogues, open_catalogue

    catalogue = open_catalogue(Addressed.parse({"catalogue": name}).catalogue)
    if (known := [each.name for each in all_catalogues()]) and catalogue.name not in known:
        remark(f"There is no catalogue {catalogue.name!r} yet; the store has {', '.join(known)}.")
    return catalogue
