"""Every periodic job, and the seconds between its runs.

Each one asks the store what is owed and does only that, so a second beat, a lost message or a
night of downtime changes nothing but the timing.
"""

from infra.queue.chore import Nothing
from infra.queue.task import Task
from tasks.editors import keep_tastes_current
from tasks.inbox import sweep_inbox
from tasks.night import start_night
from tasks.upkeep import finish_publishing, revive_jobs, tidy, tidy_news
from tasks.usage import count_uses

SCHEDULE: dict[Task[Nothing], float] = {
    sweep_inbox: 1,  # takes template files dropped in the store
    finish_publishing: 5,  # distances, clusters and versions that a crash left undone
    revive_jobs: 5,  # jobs whose worker or message was lost; repairs reported damage
    count_uses: 15,  # folds recorded uses into the ledger and the ratings
    start_night: 30,  # once per local night: check, recluster, compact
    keep_tastes_current: 600,  # learns editors' habits again, if there are new uses
    tidy: 3_600,  # deletes what no manifest names
    tidy_news: 3_600,  # the same for the news, whose files it also checks
}
