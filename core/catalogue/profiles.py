"""All that a request needs to know of each template, so that answering reads no polygon."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Indices, Mask
from core.fit.capacity import Capacity
from core.fit.settings import FitSettings
from core.fit.table import FitTable
from core.templates.roles import Role
from core.values import Value


class Profile(Value):
    id: str
    revision: str  # of the template that was measured
    layout: str
    width: float
    height: float
    columns: int
    sections: tuple[str, ...]
    counts: tuple[int, ...]  # of elements, by `Role`
    capacity: Capacity


class Profiles(Value):
    templates: tuple[Profile, ...] = ()  # by id


class ProfileTable:
    """Profiles as columns. A template's place in them is its index everywhere in a version."""

    def __init__(self, profiles: Sequence[Profile], settings: FitSettings) -> None:
        self.ids = [profile.id for profile in profiles]
        self.index = {id: index for index, id in enumerate(self.ids)}
        self.width = np.array([profile.width for profile in profiles])
        self.height = np.array([profile.height for profile in profiles])
        self.columns = np.array([profile.columns for profile in profiles], np.int16)
        counts = np.array([profile.counts for profile in profiles], np.int16).reshape(-1, len(Role))
        self.counts = dict(zip(Role, counts.T.copy(), strict=True))
        self.fit = FitTable([profile.capacity for profile in profiles], settings)
        self._suits_all = np.array([not profile.sections for profile in profiles], bool)
        members: dict[str, list[int]] = {}
        for index, profile in enumerate(profiles):
            for section in profile.sections:
                members.setdefault(section.casefold(), []).append(index)
        self._sections = {section: np.array(indices) for section, indices in members.items()}

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, ids: Sequence[str]) -> Indices:
        """The indices of those ids that are in this version."""
        return np.array([self.index[id] for id in ids if id in self.index], np.intp)

    def suits(self, section: str) -> Mask:
        mask = self._suits_all.copy()
        mask[self._sections.get(section.casefold(), [])] = True
        return mask
