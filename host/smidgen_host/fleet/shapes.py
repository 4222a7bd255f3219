"""The slides' test of border degree: a small dense shape inside a Gaussian cloud."""

from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path

from smidgen_host.m2lid import M2LID
from smidgen_host.m2lid.tasks import COMMON, RARE, UNLABELLED

COMMON_ROWS, RARE_ROWS = 2000, 100
CENTRE = np.array([1.0, 1.0])
ON_OUTLINE = 0.1


def _arc(radius: float, turn: float) -> np.ndarray:
    angles = np.linspace(0, turn * 2 * np.pi, 100)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _plus() -> np.ndarray:
    arm = np.array([0.35 - 0.08j, 0.35 + 0.08j, 0.08 + 0.08j])
    corners = np.concatenate([arm * 1j**quarter for quarter in range(4)])
    return np.column_stack([corners.real, corners.imag])


SHAPES = {
    "Circle": _arc(0.25, 1)[:-1],
    "Half-moon": np.vstack([_arc(0.45, 0.5), _arc(0.28, 0.5)[::-1]]),
    "Plus": _plus(),
}


@dataclass(frozen=True)
class Borders:
    outline: np.ndarray  # a closed polygon
    points: np.ndarray  # the common rows, then the rare
    ranked: np.ndarray  # row numbers, by falling border degree

    def on_outline(self, top: int) -> float:
        """The share of the top points that lie within ON_OUTLINE of the outline."""
        starts, sides = self.outline[:-1], np.diff(self.outline, axis=0)
        offsets = self.points[self.ranked[:top], None] - starts
        along = np.clip((offsets * sides).sum(axis=2) / (sides**2).sum(axis=1), 0, 1)
        distances = np.linalg.norm(offsets - along[..., None] * sides, axis=2).min(axis=1)
        return float(np.mean(distances <= ON_OUTLINE))


def find_borders(shape: str, seed: int) -> Borders:
    random, corners = np.random.default_rng(seed), SHAPES[shape] + CENTRE
    outline = np.vstack([corners, corners[:1]])
    darts = random.uniform(corners.min(axis=0), corners.max(axis=0), (20 * RARE_ROWS, 2))
    inside = darts[Path(outline).contains_points(darts)][:RARE_ROWS]
    points = np.vstack([random.normal(size=(COMMON_ROWS, 2)), inside])
    labels = np.full(len(points), UNLABELLED)
    labels[:57], labels[-3:] = COMMON, RARE
    border = M2LID(random_state=seed).fit(points, labels).border_[:, 0]
    return Borders(outline, points, np.argsort(-border))
