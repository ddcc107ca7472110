from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._flags import StrPath, flags
from ._result import Result, result

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd

    Table: TypeAlias = pd.DataFrame | Mapping[str, npt.ArrayLike] | npt.NDArray[Any]
    Source: TypeAlias = "Data | StrPath | Table"


class Data:
    """A data set. `read` makes one; pass it on to use the data twice without reading it twice.

    It pickles as its path, or as its table if it had no file.
    """

    def __init__(self, origin: str | bytes, reading: list[str]) -> None:
        self._origin, self._reading = origin, reading
        if isinstance(origin, str):
            self._native = _native.Data.read(origin, reading)
        else:
            self._native = _native.Data.parse(origin, reading)

    @property
    def kind(self) -> str:
        """`free-text`, `fixed-text`, `touch`, `touch-features`, `emg` or `word-results`."""
        return self._native.kind()

    @property
    def notes(self) -> list[str]:
        """What was repaired or skipped in reading it."""
        return self._native.notes()

    def to_frame(self) -> pd.DataFrame:
        """The data in its plain layout. For typing, that spells out what was typed."""
        return frame(self._native.table())

    def __reduce__(self) -> tuple[Any, ...]:
        return Data, (self._origin, self._reading)

    def __repr__(self) -> str:
        return f"<kinesig.Data: {self.kind}>"


def read(
    source: StrPath | Table,
    *,
    columns: Mapping[str, str] | str | None = None,
    time_unit: Literal["s", "ms", "us", "ns"] | None = None,
    encoding: str | None = None,
    corpus: str | Sequence[str] | None = None,
    field: Literal["password", "username", "both"] | None = None,
    keys_only: bool = False,
) -> Data:
    """Read a file, a folder or a zip; or a frame, a dict of arrays or a structured array.

    `columns` maps the plain layouts' names to yours, as in `{"user": "Subject"}`.
    """
    reading = flags(
        columns=columns,
        time_unit=time_unit,
        encoding=encoding,
        corpus=corpus,
        field=field,
        keys_only=keys_only,
    )
    if isinstance(source, str | os.PathLike):
        return Data(existing(source), reading)
    return Data(as_csv(source), reading)


def inspect(data: Source, *, out: StrPath | None = None) -> Result:
    """Say who and what is in the data, and what was repaired. `out` is a folder for drawings."""
    data = as_data(data)
    return result(data._native.inspect(out, data._reading + flags(out=out)))


def features(
    data: Source,
    set: str | None = None,
    *,
    task: str | None = None,
    phrase: int | str | None = None,
    align: bool = False,
    with_text: bool = False,
    per_measurement: bool = False,
) -> pd.DataFrame:
    """A table of features: `timing`, `ul-keystroke`, `aitouch`, `touchalytics` or `mfcc`."""
    options = flags(
        set=set,
        task=task,
        phrase=phrase,
        align=align,
        with_text=with_text,
        per_measurement=per_measurement,
    )
    return frame(as_data(data)._native.features(options))


def as_data(source: Source, **reading: Any) -> Data:
    if isinstance(source, Data) and reading:
        raise _native.Error(f"the data has been read already; pass {', '.join(reading)} to read")
    return source if isinstance(source, Data) else read(source, **reading)


def existing(path: StrPath) -> str:
    """The absolute path, or the `OSError` that Python's own functions raise."""
    os.stat(path)
    return os.path.abspath(path)


def frame(columns: dict[str, Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns, copy=False)


def as_csv(table: Table) -> bytes:
    import numpy as np
    import pandas as pd

    if not isinstance(table, pd.DataFrame | Mapping | np.ndarray):
        raise TypeError(f"expected a path, a frame or named arrays, not {type(table).__name__}")
    if isinstance(table, np.ndarray) and table.dtype.names is None:
        raise TypeError("an array needs names for its columns: pass a dict of arrays, or a frame")
    whole = pd.DataFrame(dict(table) if isinstance(table, Mapping) else table)
    if levels := [name for name in whole.index.names if name is not None and name not in whole]:
        whole = whole.reset_index(levels)

    def values(column: Any) -> Any:
        kind = column.dtype.kind
        if kind in "mM":
            # As ISO dates, they are exact, read well as ids, and are in no unit.
            times = (column + pd.Timestamp(0) if kind == "m" else column).to_numpy("datetime64[us]")
            places, times = pd.factorize(times)
            are_days = kind == "M" and (times == times.astype("datetime64[D]")).all()
            return places.astype(np.int64), times.astype("M8[D]" if are_days else "M8[us]").astype(
                str
            ).tolist()
        if kind in "iub" and not column.hasnans and not column.max() >= 2**63:
            return column.to_numpy(np.int64)
        if kind in "bf":
            return column.to_numpy(np.float64, na_value=np.nan)
        places, texts = pd.factorize(column)
        decoded = [text.decode() if isinstance(text, bytes) else str(text) for text in texts]
        return places.astype(np.int64), decoded

    return _native.Data.csv([(str(name), values(column)) for name, column in whole.items()])
