"""Which frames of a spread make one article: what the document says, and then what lies together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from core.formats.indesign.content import Content
from core.formats.indesign.flow import Piece
from core.formats.indesign.frames import PageFrame
from core.formats.indesign.modules import modules
from core.formats.indesign.nearness import neighbours
from core.templates.roles import Role

_COLUMN_GAP_MM = 12  # texts further apart than this are different stories


@dataclass(eq=False)
class _Cluster:
    frames: list[PageFrame]
    roles: set[Role]
    article: str = ""  # by the Articles panel or an editorial system
    is_whole: bool = False  # a group, a box or a tag holds its text with its title or photo

    def has(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)


class _Clusters:
    def __init__(self, pieces: list[Piece]) -> None:
        self.of = {piece.frame: _Cluster([piece.frame], set(), piece.frame.article) for piece in pieces}
        for piece in pieces:
            self.of[piece.frame].roles.add(piece.role)

    def holding(self, frames: Iterable[PageFrame]) -> list[_Cluster]:
        return list(dict.fromkeys(self.of[frame] for frame in frames if frame in self.of))

    def sorting(self, pieces: list[Piece]) -> list[list[Piece]]:
        by_cluster = defaultdict(list)
        for piece in pieces:
            by_cluster[self.of[piece.frame]].append(piece)
        return list(by_cluster.values())

    def join(self, clusters: list[_Cluster]) -> _Cluster:
        first, *others = clusters
        for other in others:
            first.frames += other.frames
            first.roles |= other.roles
            first.article, first.is_whole = first.article or other.article, first.is_whole or other.is_whole
            self.of.update(dict.fromkeys(other.frames, first))
        return first


def group_articles(pieces: list[Piece], content: Content) -> list[list[Piece]]:
    clusters = _Clusters(pieces)
    _join_as_declared(clusters, content)
    for module in modules(clusters.sorting(pieces), content.rules):
        pairs = neighbours(module, content)
        for is_last_pass in (False, True):
            for upper, lower, gap in pairs:
                a, b = clusters.of[upper.frame], clusters.of[lower.frame]
                if a is not b and _belong_together(a, b, gap, is_last_pass):
                    clusters.join([a, b])
    return clusters.sorting(pieces)


def _join_as_declared(clusters: _Clusters, content: Content) -> None:
    certain, grouped = defaultdict(list), defaultdict(list)
    for frame in clusters.of:
        for key in filter(None, (frame.story_id, frame.article)):
            certain[key].append(frame)
        for group in frame.groups:
            grouped[group].append(frame)
    for frames in certain.values():
        clusters.join(clusters.holding(frames))
    # Innermost first. A group around several articles, such as a whole page, says nothing.
    for frames in sorted([*grouped.values(), *content.boxes], key=len):
        members = clusters.holding(frames)
        titled = sum(member.has(Role.TITLE) for member in members)
        texts = sum(member.has(Role.BODY) for member in members)
        settled = sum(member.is_whole or bool(member.article) for member in members)
        if len(members) > 1 and min(titled, texts) <= 1 and settled <= 1:
            joined = clusters.join(members)
            joined.is_whole = joined.has(Role.BODY) and joined.has(Role.TITLE, Role.PHOTO)


def _belong_together(a: _Cluster, b: _Cluster, gap: float, is_last_pass: bool) -> bool:
    if a.article and b.article:
        return False
    if any(each.article and each.roles >= {Role.TITLE, Role.BODY} for each in (a, b)):
        return False
    both_titled = a.has(Role.TITLE) and b.has(Role.TITLE)
    if a.has(Role.BODY) and b.has(Role.BODY):
        return gap <= _COLUMN_GAP_MM and not (
            both_titled or a.is_whole or b.is_whole or a.article or b.article
        )
    if both_titled:  # a headline in two frames, once every text has found its own
        return is_last_pass and not all(each.has(Role.BODY, Role.PHOTO) for each in (a, b))
    return True
