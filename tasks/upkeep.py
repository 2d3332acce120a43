"""The sweeps that finish whatever the store says is owed, and tidy up after."""

from functools import partial

from infra.catalogue.catalogue import Catalogue
from infra.queue.chore import chore
from infra.queue.long_job import LONG_JOBS
from infra.queue.sending import backlog
from infra.store.scratch import scratch_files
from tasks.derive.compaction import compact
from tasks.models import CHECKPOINTS
from tasks.news import jobs as _news_jobs  # noqa: F401 (so that they are revived too)
from tasks.news.snapshots import look_after_news
from tasks.repair import repair_if_reported
from tasks.settle import change_model, settle

_MANY_STRIPS = 64
_FEW_MESSAGES = 20  # reminders for workers that are away would only pile up


@chore("makeready.finish_publishing")
def finish_publishing(catalogue: Catalogue) -> None:
    # A training or a rollback sees its own model in; one that gave up leaves that to us.
    if settle(catalogue).next_space:
        jobs = catalogue.jobs.latest()
        if not any(jobs[kind].open for kind in ("train", "rollback") if kind in jobs):
            change_model(catalogue)


@chore("makeready.revive_jobs")
def revive_jobs(catalogue: Catalogue) -> None:
    for kind, job in catalogue.jobs.latest().items():
        if job.unattended and kind in LONG_JOBS and backlog(LONG_JOBS[kind].task.queue) < _FEW_MESSAGES:
            LONG_JOBS[kind].remind(catalogue.name, job)
    repair_if_reported(catalogue)


def tidy_up(catalogue: Catalogue, *, strips_allowed: int = _MANY_STRIPS) -> int:
    """Merge strips if they are many, delete what nothing refers to, and say how many objects that was."""
    space = catalogue.read().space
    if space and len(space.strips) > strips_allowed:
        catalogue.view(partial(compact, catalogue))
        settle(catalogue)
    # Listed first: work that begins after this is not in the listing, whatever we read next.
    scratch = scratch_files(catalogue.store, catalogue.prefix)
    in_hand = {space.plan.work for space in catalogue.read().spaces if space.plan}
    if (trainings := catalogue.jobs.of_kind("train")) and trainings[-1].state != "done":
        in_hand.add(CHECKPOINTS)
    abandoned = [file.key for file, work in scratch.items() if work not in in_hand]
    for key in abandoned:
        catalogue.store.delete(key)
    return len(abandoned) + catalogue.clean()


tidy = chore("makeready.tidy")(tidy_up)
tidy_news = chore("makeready.tidy_news")(look_after_news)
