"""The options that several commands take."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from infra.catalogue.catalogue import Catalogue


CatalogueOption = Annotated[str, typer.Option("--catalogue", metavar="NAME", help="One for each newspaper.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def named(name: str) -> "Catalogue":
    from core.catalogue.settings import Addressed
    from infra.catalogue.catalogue import open_catalogue

    return open_catalogue(Addressed.parse({"catalogue": name}).catalogue)
