"""What an editor asks for. Every field is optional, and an unknown one is an error."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from core.catalogue.settings import Addressed
from core.fit.article import Article
from core.formats.ninjs import article_from_ninjs
from core.templates.roles import Role, read_role
from core.values import Id, Name, NotAFlag, Value

MAX_N = 1_000
MAX_IDS = 20_000

Method = Literal["trs", "popular", "spread"]
_HowMany = Annotated[int, Field(ge=0, le=1_000), NotAFlag]
_Millimetres = Annotated[float, Field(gt=0), NotAFlag]


class Range(Value):
    min: _HowMany = 0
    max: _HowMany | None = None

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.max is not None and self.min > self.max:
            raise ValueError("min is greater than max")
        return self


def _as_range(wanted: Any) -> Any:
    if isinstance(wanted, bool):
        return {"min": 1} if wanted else {"max": 0}
    if isinstance(wanted, dict | Range):
        return wanted
    if isinstance(wanted, int | float) and 0 <= wanted <= 1_000 and wanted == int(wanted):
        return {"min": wanted, "max": wanted}
    raise ValueError('should be true, false, a whole number up to 1,000, or {"min": …, "max": …}')


class Slot(Value):
    """The space left on the page. Each value is a maximum."""

    max_width: _Millimetres | None = None
    max_height: _Millimetres | None = None
    columns: Annotated[int, Field(ge=1, le=1_000), NotAFlag] | None = None


class Request(Addressed):
    n: Annotated[int, Field(ge=1, le=MAX_N), NotAFlag] = 5
    method: Method = "trs"
    max_per_cluster: Annotated[int, Field(ge=1, le=MAX_N), NotAFlag] = 2
    keep: Annotated[float, Field(ge=0, le=1), NotAFlag] | None = Field(
        None, description="For `spread`: the least nDCG to keep. By default, what `trs` reaches."
    )
    require: dict[
        Annotated[Role, BeforeValidator(read_role)],
        Annotated[Range, BeforeValidator(_as_range, json_schema_input_type=bool | _HowMany | Range)],
    ] = Field(default_factory=dict)
    article: Article | None = None
    ninjs: dict[str, Any] | None = Field(None, description="A whole ninjs item, in place of `article`")
    slot: Slot | None = None
    section: Name | None = None
    exclude: tuple[Id, ...] = Field((), max_length=MAX_IDS)
    beside: tuple[Id, ...] = Field((), max_length=100)
    editor: Name | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.article is not None and self.ninjs is not None:
            raise ValueError("article: give either article or ninjs, not both")
        if self.keep is not None and self.method != "spread":
            raise ValueError('keep: applies only to "method": "spread"')
        return self

    def story(self) -> Article | None:
        return self.article if self.ninjs is None else article_from_ninjs(self.ninjs)
