"""Behavioural biometrics: tell people apart by how they type, swipe and move.

>>> import kinesig
>>> result = kinesig.evaluate("typing.csv", out="report")  # doctest: +SKIP
>>> result.eer  # doctest: +SKIP
"""

import atexit
from typing import TYPE_CHECKING, Any

from . import _native
from ._data import Data, features, inspect, read
from ._evaluate import Evaluation, evaluate
from ._method import Method
from ._metrics import curve, eer, metrics
from ._native import VERSION as __version__
from ._native import Error, TooLittleData
from ._profiles import Profile, enroll, identify, verify
from ._result import Result

if TYPE_CHECKING:
    from ._forest import ExtraTreesClassifier, RandomForestClassifier

__all__ = [
    "Data",
    "Error",
    "Evaluation",
    "ExtraTreesClassifier",
    "Method",
    "Profile",
    "RandomForestClassifier",
    "Result",
    "TooLittleData",
    "__version__",
    "curve",
    "eer",
    "enroll",
    "evaluate",
    "features",
    "identify",
    "inspect",
    "metrics",
    "read",
    "verify",
]

atexit.register(_native.discard_drafts)


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to import, so only those who use the forests wait for it.
    if name in ("ExtraTreesClassifier", "RandomForestClassifier"):
        from . import _forest

        return getattr(_forest, name)
    raise AttributeError(f"module 'kinesig' has no attribute {name!r}")
