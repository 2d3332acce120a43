"""The nightly run. It is asked for often and keyed by date, so it happens once, and late if need be."""

from datetime import UTC, date, datetime, timedelta

from core.catalogue.settings import Addressed
from infra.catalogue.catalogue import Catalogue
from infra.queue.chore import chore
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply
from infra.settings import settings
from infra.store.jobs import MAX_ATTEMPTS
from tasks.recluster import recluster_if_changed
from tasks.repair import mend
from tasks.upkeep import tidy_up
from tasks.usage import fold_uses


class Night(Addressed):
    of: date


def latest_night(now: datetime) -> date:
    """The date of the last run to fall due. By the wall clock, so summer time skips and repeats none."""
    local = now.astimezone(settings().timezone)
    return local.date() - timedelta(days=local.hour < settings().night_hour)


@chore("makeready.start_night")
def start_night(catalogue: Catalogue) -> None:
    due = latest_night(datetime.now(UTC))
    tried = [job for job in catalogue.jobs.of_kind("night") if job.open or job.options["of"] >= str(due)]
    if catalogue.read().space and len(tried) < MAX_ATTEMPTS and all(job.state == "failed" for job in tried):
        # Two beats arrive at the same id, and so at the same job.
        night.start(
            Night(catalogue=catalogue.name, of=due), id=f"night-{catalogue.name}-{due}-{len(tried) + 1}"
        )


@long_job("night", "catalogue", Night)
def night(run: Run, _: Night) -> Reply:
    damaged = mend(run)["damaged"]
    fold_uses(run.catalogue)
    outcome = recluster_if_changed(run)
    run.progress("Tidying up", 0, 1)
    deleted = tidy_up(run.catalogue, strips_allowed=0)
    return {**outcome, "version": run.catalogue.read().version, "damaged": damaged, "deleted": deleted}
