"""The nine classes of element (appendix A.1 of the template paper)."""

import unicodedata
from enum import StrEnum


class Role(StrEnum):
    TITLE = "title"
    SUBTITLE = "subtitle"
    PHOTO = "photo"
    CAPTION = "caption"
    LEAD = "lead"
    QUOTE = "quote"
    TAG = "tag"
    BODY = "body"
    OTHER = "other"


# Stored profiles and trained models depend on this order.
ROLE_INDEX = {role: index for index, role in enumerate(Role)}

_NAMES = {role.value: role for role in Role} | {
    "titre": Role.TITLE,
    "soustitre": Role.SUBTITLE,
    "legende": Role.CAPTION,
    "chapo": Role.LEAD,
    "exergue": Role.QUOTE,
    "thematique": Role.TAG,
    "commune": Role.TAG,
    "texte": Role.BODY,
    "others": Role.OTHER,
}


def read_role(name: object) -> Role:
    """A class by our name or the paper's French one, whatever its case, accents and hyphens."""
    if not isinstance(name, str):
        raise ValueError(f"should be the name of a class: {', '.join(Role)}")
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).lower()
    if letters not in _NAMES:
        raise ValueError(f"unknown class {name!r:.60}; the classes are {', '.join(Role)}")
    return _NAMES[letters]
