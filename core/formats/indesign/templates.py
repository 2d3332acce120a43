"""Each article of an InDesign file as a template."""

from core.errors import InvalidInput
from core.formats.indesign.roles import RoleMapping
from core.templates.batch import Batch


def read_indesign_templates(name: str, data: bytes, batch: Batch, roles: RoleMapping) -> None:
    raise InvalidInput("InDesign files cannot be read yet")
