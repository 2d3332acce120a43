"""Which text model a training gets. A message alone must not make a worker open a path, or download."""

from core.errors import InvalidInput
from infra.settings import settings

DEFAULT_TEXT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def allowed_text_model(name: str | None, vouched_for: str | None) -> str:
    """The operator's first is the default."""
    listed = [each.strip() for each in settings().text_models.split(",") if each.strip()]
    allowed = listed or [DEFAULT_TEXT_MODEL]
    if name not in (None, vouched_for, *allowed):
        raise InvalidInput(
            f"text_model: {name!r} is not among those that the worker's MAKEREADY_TEXT_MODELS allows"
        )
    return name or allowed[0]
