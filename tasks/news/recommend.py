"""Answering a reader's request, from memory."""

from core.catalogue.settings import Addressed
from core.news.values import NewsRequest
from infra.news.archive import open_news
from infra.news.cores import stay_on_one_core
from infra.news.serving import editions
from infra.queue.task import Reply, task


class RecommendNews(NewsRequest, Addressed):
    pass


@task("makeready.recommend_news", "news", RecommendNews)
def recommend_news(request: RecommendNews) -> Reply:
    stay_on_one_core()
    manifest, desk = editions().get(request.catalogue)
    if manifest.model is None:
        raise open_news(request.catalogue).untrained()
    return {"version": manifest.generation, **desk.recommend(request)}
