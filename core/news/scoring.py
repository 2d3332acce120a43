"""The one scoring path, which serves, validates and evaluates."""

from typing import NamedTuple, Self

import numpy as np

from core.arrays import Indices, Mask, Matrix

STRONG_MATCH = 1.5  # standard deviations: about one story in fifteen, for about one reader in fifteen
_LIFT, _TILT = 8.0, 0.1


class Terms(NamedTuple):
    """The parts of a score, for some pairs of reader and story."""

    trend: Matrix
    general: Matrix
    specialised: Matrix
    match: Matrix  # how much better the story suits this reader than the mean one, in standard deviations


class Blend(NamedTuple):
    """How the terms add up. As it stands, it is equation 5's score, plus the trend if the model has one."""

    trend: float = 1.0
    general: float = 1.0
    specialised: float = 1.0
    personal: float = 0.0

    def score(self, terms: Terms) -> Matrix:
        """`personal` lifts a reader's strong matches, and leaves the rest in their most accurate order.

        Scaling the trend down instead would give up accuracy on every story to vary the first twenty.
        """
        accurate = self.trend * terms.trend + self.general * terms.general
        accurate += self.specialised * terms.specialised
        if not self.personal:
            return accurate
        individual = _LIFT * np.maximum(terms.match - STRONG_MATCH, 0) + _TILT * terms.match
        # A trace of the accurate score remains at 1, to order stories for a reader with no history.
        scores: Matrix = (1 - 0.99 * self.personal) * accurate + self.personal**2 * individual
        return scores


class Slate(NamedTuple):
    """Stories ready to be scored."""

    vectors: Matrix
    distinctness: Matrix  # distance from the mean story
    trend: Matrix


class Crowd(NamedTuple):
    """The training log's readers and stories in sum, which give `personal` one meaning on any log."""

    mean_reader: Matrix
    whitening: Matrix
    mean_story: Matrix
    story_covariance: Matrix

    @classmethod
    def unknown(cls, width: int) -> Self:
        origin, identity = np.zeros(width, np.float32), np.eye(width, dtype=np.float32)
        return cls(origin, identity, origin, identity)

    @classmethod
    def of(cls, users: Matrix, stories: Matrix) -> Self:
        specialised = users[users[:, 1].any(1), 1]
        if len(specialised) < 2:
            return cls.unknown(stories.shape[1])
        mean_reader, mean_story = specialised.mean(0), stories.mean(0)
        # Training stretches a few directions, along which most readers would match the same stories.
        variances, axes = np.linalg.eigh(_covariance_of_directions(specialised - mean_reader))
        whitening = (axes / np.sqrt(variances + 2 / len(variances))) @ axes.T
        return cls(mean_reader, whitening, mean_story, _covariance_of_directions(stories - mean_story))

    def readers(self, users: Matrix, *, centred: bool) -> Matrix:
        """[readers, 3, width]: what is multiplied with a story for each of the three terms of taste."""
        general, specialised = users[:, 0], users[:, 1]
        own = (specialised - self.mean_reader) * specialised.any(1, keepdims=True)
        leaning = own @ self.whitening
        leaning /= np.sqrt(((leaning @ self.story_covariance) * leaning).sum(1, keepdims=True).clip(1e-12))
        if centred:
            general, specialised = general + self.mean_reader, own
        return np.stack([general, specialised, leaning], 1)

    def distinctness(self, vectors: Matrix) -> Matrix:
        distances: Matrix = np.linalg.norm(vectors - self.mean_story, axis=1).clip(1e-6)
        return distances

    def terms(self, reader: Matrix, slate: Slate, read: Mask, read_logit: float) -> Terms:
        general, specialised, leaning = (slate.vectors @ vector for vector in reader)
        match = (leaning - reader[2] @ self.mean_story) / slate.distinctness
        match[read] = 0  # nothing resembles a history more than its own stories
        return Terms(np.where(read, slate.trend + read_logit, slate.trend), general, specialised, match)


def _covariance_of_directions(vectors: Matrix) -> Matrix:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    covariance: Matrix = unit.T @ unit / len(unit)
    return covariance


def best(scores: Matrix, n: int) -> Indices:
    """The places of the n highest scores, best first; of equals, the earlier."""
    rank = max(len(scores) - n, 0)
    contenders = np.flatnonzero(scores >= np.partition(scores, rank)[rank])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:n]]
