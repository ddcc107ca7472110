from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._data import Data, as_data, frame
from ._flags import StrPath, flags
from ._method import Adapter, Method
from ._result import Result, result_as

if TYPE_CHECKING:
    import pandas as pd

    from ._data import Source


# An adaptive cluster has no workers until it has tasks.
FEWEST_SHARDS = 4
READING = ("columns", "time_unit", "encoding", "corpus", "field", "keys_only")


class Evaluation(Result):
    """What `evaluate` found. With several methods, tasks or phrases, each is in `parts`.

    It pickles without its trials.
    """

    _native: _native.Evaluations

    def trials(self) -> pd.DataFrame:
        """One trial a row, as in a score file."""
        return frame(self._native.trials())

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (dict(self),), {"_text": self._text}


def evaluate(
    data: Source,
    method: str | Method | Sequence[str | Method] | None = None,
    *,
    protocol: str | None = None,
    window: int | Literal["all"] | None = None,
    hold_out: float | None = None,
    probe_sessions: int | None = None,
    splits: int | None = None,
    impostors: int | None = None,
    training_units: int | None = None,
    features: str | Sequence[str] | None = None,
    task: str | None = None,
    phrase: int | str | None = None,
    far: float | Sequence[float] | None = None,
    intervals: bool = True,
    seed: int = 0,
    scores: StrPath | None = None,
    out: StrPath | None = None,
    threads: int | None = None,
    client: Any = None,
    shards: int | None = None,
    **more: object,
) -> Evaluation:
    """Measure error rates: by default of the best method for the data, under `unseen`.

    Each keyword is the flag of `kinesig evaluate` with that name, and `more` takes its other flags,
    those of `read` too. Several methods share their trials, and are compared. `out` is a folder
    for a report.

    With a Dask `client`, the trials run on its workers as `shards` shards (by default one for each
    of their threads), for the same result. Data from a path must be at that path on every worker.
    """
    data = as_data(data, **{name: more.pop(name) for name in READING if name in more})
    methods = [method] if isinstance(method, str | Method) else list(method or [])
    if not all(isinstance(one, str | Method) for one in methods):
        raise TypeError("a method is a name, or an instance of a subclass of kinesig.Method")
    own = [one for one in methods if isinstance(one, Method)]
    if any("," in one.name or not one.name for one in own):
        raise _native.Error("a method's name is not empty, and has no comma")
    options = flags(
        method=[one if isinstance(one, str) else one.name for one in methods] or None,
        protocol=protocol,
        window=window,
        hold_out=hold_out,
        probe_sessions=probe_sessions,
        splits=splits,
        impostors=impostors,
        training_units=training_units,
        features=features,
        task=task,
        phrase=phrase,
        far=far,
        no_intervals=not intervals,
        seed=seed or None,
        **more,
    )
    if client is None and shards is not None:
        raise _native.Error("shards goes with client")
    shares = [] if client is None else _on_cluster(client, shards, data, options, own, threads)
    native = _run(data, options + flags(scores=scores, out=out), own, shares, threads)
    evaluation = result_as(Evaluation, native.shown())
    evaluation._native = native
    return evaluation


def _run(
    data: Data, options: list[str], own: list[Method], shares: list[bytes], threads: int | None
) -> _native.Evaluations:
    methods = [(method.name, Adapter(method)) for method in own]
    threads = max(threads or 0, 0)
    return _native.evaluate(data._native, [*data._reading, *options], methods, shares, threads)


def _on_cluster(
    client: Any,
    shards: int | None,
    data: Data,
    options: list[str],
    own: list[Method],
    threads: int | None,
) -> list[bytes]:
    count = max(sum(client.nthreads().values()), FEWEST_SHARDS) if shards is None else shards
    if count < 1:
        raise _native.Error("shards is at least 1")
    # A task, unlike scattered data, is run again if the worker that held its result dies.
    origin = client.submit(_unchanged, (data._origin, data._reading), pure=False)
    each = [options + flags(shard=f"{shard}/{count}") for shard in range(1, count + 1)]
    futures = [client.submit(_shard, origin, one, own, threads or 1, pure=False) for one in each]
    try:
        return list(client.gather(futures))
    finally:
        client.cancel([origin, *futures])


def _unchanged(value: object) -> object:
    return value


def _shard(
    origin: tuple[str | bytes, list[str]], options: list[str], own: list[Method], threads: int
) -> bytes:
    return _run(Data(*origin), options, own, [], threads).share()
