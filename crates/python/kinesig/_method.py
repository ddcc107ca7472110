from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._data import frame

if TYPE_CHECKING:
    import pandas as pd


class Method(ABC):
    """A method of your own, to run under Kinesig's protocols: `evaluate(data, MyMethod())`.

    Sessions and windows are frames with the columns of the data's plain layout, without `user` and
    `session`. An exception in a step ends the evaluation, and is raised by `evaluate`.
    """

    name: str
    """What results call it: by default the name of its class."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def learn(self, background: list[list[pd.DataFrame]]) -> Any:
        """A model from the sessions of each person who is neither enrolled nor tested."""
        return None

    @abstractmethod
    def enrol(self, model: Any, sessions: list[pd.DataFrame]) -> Any:
        """A profile from one person's sessions. Raise `TooLittleData` to leave them out."""

    def prepare(self, model: Any, window: pd.DataFrame) -> Any:
        """A probe from a window. It is made once, however many profiles it meets."""
        return window

    @abstractmethod
    def score(self, model: Any, profile: Any, probes: list[Any]) -> Iterable[float]:
        """One score for each probe, which depends on no other. Higher is more like the person."""


class Adapter:
    """A method as the native module calls it: with dicts of columns, for lists of floats."""

    def __init__(self, method: Method) -> None:
        self.method = method

    def learn(self, background: list[list[dict[str, Any]]]) -> Any:
        return self.method.learn([list(map(frame, sessions)) for sessions in background])

    def enrol(self, model: Any, sessions: list[dict[str, Any]]) -> Any:
        return self.method.enrol(model, list(map(frame, sessions)))

    def prepare(self, model: Any, window: dict[str, Any]) -> Any:
        return self.method.prepare(model, frame(window))

    def score(self, model: Any, profile: Any, probes: list[Any]) -> list[float]:
        return list(map(float, self.method.score(model, profile, probes))) if probes else []
