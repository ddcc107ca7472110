from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from . import _native
from ._data import as_csv, existing, frame
from ._flags import StrPath, flags
from ._result import Result, result

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt
    import pandas as pd

    from ._data import Table

EerRule = Literal["interpolated", "nearest-point", "convex-hull"]


def eer(
    genuine: npt.ArrayLike,
    impostor: npt.ArrayLike,
    *,
    distance: bool = False,
    rule: EerRule = "interpolated",
) -> float:
    """The equal error rate. Higher scores are more like the person, unless they are distances."""
    sides = (_scores(genuine, distance), _scores(impostor, distance))
    return _native.eer(*sides, flags(eer_rule=rule))


def curve(
    genuine: npt.ArrayLike, impostor: npt.ArrayLike, *, distance: bool = False
) -> pd.DataFrame:
    """The `far` and the `frr` at every `threshold`."""
    thresholds, far, frr = _native.curve(_scores(genuine, distance), _scores(impostor, distance))
    return frame({"threshold": -thresholds if distance else thresholds, "far": far, "frr": frr})


def metrics(
    scores: StrPath | Sequence[StrPath] | Table,
    *,
    distance: bool = False,
    threshold: float | None = None,
    far: float | Sequence[float] | None = None,
    eer_rule: EerRule | None = None,
    intervals: bool = True,
    seed: int = 0,
    out: StrPath | None = None,
    **more: object,
) -> Result:
    """All error rates, with intervals, of score files or of a table `claimed, actual, score`.

    Each keyword is the flag of `kinesig metrics` with that name, and `more` takes its other flags.
    """
    options = flags(
        distance=distance,
        threshold=threshold,
        far=far,
        eer_rule=eer_rule,
        no_intervals=not intervals,
        seed=seed or None,
        out=out,
        **more,
    )
    if isinstance(scores, str | os.PathLike):
        return result(_native.metrics_of_files([existing(scores)], options))
    if isinstance(scores, Sequence):
        return result(_native.metrics_of_files(list(map(existing, scores)), options))
    return result(_native.metrics_of_trials(as_csv(scores), options))


def _scores(values: npt.ArrayLike, distance: bool) -> npt.NDArray[np.float64]:
    import numpy as np

    scores = np.ascontiguousarray(values, dtype=np.float64).ravel()
    return -scores if distance else scores
