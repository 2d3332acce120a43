"""Seeing a change or a job through to its end, with a progress bar."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from core.errors import Corrupt
from makeready.cli.console import progress_bar, remark
from makeready.cli.options import named

if TYPE_CHECKING:
    from infra.catalogue.catalogue import Catalogue
    from infra.catalogue.manifest import CatalogueManifest
    from infra.queue.long_job import LongJob
    from infra.queue.task import Reply
    from tasks.edits import Edit

T = TypeVar("T")


def apply(catalogue: "Catalogue", edit: "Edit", *, whole: bool = False) -> dict[str, Any]:
    """Store an edit, and return its reply once it is served."""
    from tasks.edits import store_edit

    edited = store_edit(catalogue, edit)
    return edited.reply | {"version": served(catalogue, edited.manifest, whole=whole).version}


def served(
    catalogue: "Catalogue", stored: "CatalogueManifest", *, whole: bool = False
) -> "CatalogueManifest":
    from infra.queue.sending import has_workers
    from tasks.upkeep import tidy_up
    from tasks.waiting import wait_until_served

    def wait() -> "CatalogueManifest":
        try:
            with progress_bar() as progress:
                manifest = wait_until_served(catalogue, stored, progress, whole=whole)
        except KeyboardInterrupt:
            rest = "the workers go on with it" if has_workers() else "run the command again to finish"
            remark(f"The change is stored, but not served yet; {rest}.")
            raise
        if has_workers():
            return manifest
        tidy_up(catalogue)  # no beat will
        return catalogue.read()

    return mending(catalogue.name, wait)


def see_through(job: "LongJob[Any]", fields: dict[str, Any]) -> "Reply":
    from infra.queue.sending import has_workers

    argument = job.task.argument.parse(fields)
    named(argument.catalogue)

    def run() -> "Reply":
        try:
            with progress_bar() as progress:
                return job.run(argument, progress)
        except KeyboardInterrupt:
            remark("The workers go on with it." if has_workers() else "Stopped; the same command resumes it.")
            raise

    return run() if job.kind == "repair" else mending(argument.catalogue, run)


def mending(catalogue: str, read: Callable[[], T]) -> T:
    """With no service to do it for us, repair a damaged catalogue on the spot."""
    try:
        return read()
    except Corrupt:
        from core.catalogue.settings import Addressed
        from tasks.repair import repair

        remark("The store has a damaged file; repairing it.")
        with progress_bar() as progress:
            repair.run(Addressed(catalogue=catalogue), progress)
        return read()
