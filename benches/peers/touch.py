"""AITouch's Table 3 from Serwadda's file, vectorised in NumPy and pandas, and in Polars."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness import serve, timed

KEYS = ["UserID", "SwipeID"]
TINY = 1e-9


@dataclass
class Columns:
    """The few operations on whole columns that the table needs, so that it is written once."""

    previous: Callable[[Any], Any]
    first: Callable[[Any], Any]
    where: Callable[[Any, Any, Any], Any]
    arctan2: Callable[[Any, Any], Any]
    keep: Callable[[Any], Any]
    missing: Any

    def over(self, dividend: Any, divisor: Any) -> Any:
        return self.keep(self.where(abs(divisor) > TINY, dividend / divisor, self.missing))

    def change(self, column: Any) -> Any:
        return self.keep(column - self.previous(column))

    def heading(self, x: Any, y: Any) -> list[Any]:
        length = self.keep((x * x + y * y) ** 0.5)
        angle = self.keep(self.where(length > TINY, self.arctan2(y, x), self.missing))
        return [length, angle, self.over(y, length), self.over(x, length)]

    def frame(self, x: Any, y: Any, dt: Any) -> list[Any]:
        length, angle, sin, cos = self.heading(x, y)
        shift = math.pi + TINY
        turn = self.change(angle)
        turn = self.keep(turn - (turn + shift) // math.tau * math.tau)
        speed, growth = self.over(turn, dt), self.change(length)
        bend = self.over(turn, growth)
        rate = self.over(self.change(bend), growth)
        turning = [turn, speed, self.over(self.change(speed), dt)]
        return [length, angle, sin, cos, *turning, bend, abs(bend), rate, abs(rate)]

    def measurements(self, t: Any, x: Any, y: Any, area: Any) -> list[Any]:
        dt, dx, dy = self.change(t), self.change(x), self.change(y)
        hv, vv = self.over(dx, dt), self.over(dy, dt)
        tv = self.keep((hv * hv + vv * vv) ** 0.5)
        ta = self.over(self.change(tv), dt)
        tj = self.over(self.change(ta), dt)

        def parts(value: Any, sign: int) -> list[Any]:
            return [
                value,
                abs(value),
                (abs(value) + sign * value) / 2,
                (abs(value) - sign * value) / 2,
            ]

        motion = [*parts(hv, -1), *parts(vv, 1), tv, *parts(ta, -1), *parts(tj, -1)]
        origins = [(dx, dy), (x, y), (x - self.first(x), y - self.first(y))]
        frames = [column for a, b in origins for column in self.frame(a, b, dt)]
        return [*motion, *frames, area, self.over(self.change(area), self.previous(area))]


def with_pandas(path: str) -> Any:
    import numpy as np
    import pandas as pd

    table = pd.read_csv(path).drop_duplicates([*KEYS, "EventTime", "X", "Y"])
    table = table[table.groupby(KEYS)["X"].transform("size") >= 4]
    ids = table.groupby(KEYS).ngroup().to_numpy()
    is_start = np.r_[True, ids[1:] != ids[:-1]]
    starts = np.flatnonzero(is_start)
    ends = np.r_[starts[1:], len(ids)] - 1
    t, x, y, area = (table[name].to_numpy(float) for name in ("EventTime", "X", "Y", "Area"))
    columns = Columns(
        previous=lambda column: np.where(is_start, np.nan, np.roll(column, 1)),
        first=lambda column: column[starts][ids],
        where=np.where,
        arctan2=np.arctan2,
        keep=lambda column: column,
        missing=np.nan,
    )
    with np.errstate(all="ignore"):
        values = pd.DataFrame(dict(enumerate(columns.measurements(t, x, y, area))))
        quartiles = values.groupby(ids).quantile([0.25, 0.75]).to_numpy()
        low, high = quartiles[::2], quartiles[1::2]
        reach = 1.5 * (high - low) + TINY * (1 + np.maximum(abs(low), abs(high)))
        inside = (values >= (low - reach)[ids]) & (values <= (high + reach)[ids])
        means = values.where(inside).groupby(ids).mean().to_numpy()
        dx, dy = x[ends] - x[starts], y[ends] - y[starts]
        length = values[17].groupby(ids).sum().to_numpy()
        whole = [*columns.heading(dx, dy)[1:], columns.over(abs(dx), abs(dy)), length]
    whole += [t[ends] - t[starts], ends - starts + 1]
    features = np.column_stack([means[:, :50], *whole, means[:, 50:]])
    return features[np.isfinite(features).all(axis=1)]


def with_polars(path: str) -> Any:
    import polars as pl

    table = pl.read_csv(path).unique([*KEYS, "EventTime", "X", "Y"], maintain_order=True)
    table = table.filter(pl.len().over(KEYS) >= 4)
    table = table.with_columns(id=pl.struct(KEYS).rle_id())
    is_start = table["id"].diff().fill_null(1) != 0
    starts = is_start.arg_true().gather(table["id"])
    columns = Columns(
        previous=lambda column: pl.when(~is_start).then(column.shift()),
        first=lambda column: column.gather(starts),
        where=lambda condition, a, b: pl.when(condition).then(a).otherwise(b),
        arctan2=lambda y, x: pl.arctan2(pl.lit(y), pl.lit(x)),
        keep=lambda column: pl.select(column).to_series(),
        missing=None,
    )
    t, x, y, area = (table[name].cast(pl.Float64) for name in ("EventTime", "X", "Y", "Area"))
    measured = {str(i): column for i, column in enumerate(columns.measurements(t, x, y, area))}
    values = pl.DataFrame(measured | {"id": table["id"], "t": t, "x": x, "y": y})

    def by_gesture(frame: Any, *aggregates: Any) -> Any:
        return frame.group_by("id", maintain_order=True).agg(*aggregates).drop("id")

    low, high = (by_gesture(values, pl.col(*measured).quantile(q, "linear")) for q in (0.25, 0.75))

    def inside(name: str) -> Any:
        size = pl.select(pl.max_horizontal(low[name].abs(), high[name].abs())).to_series()
        reach = 1.5 * (high[name] - low[name]) + TINY * (1 + size)
        fences = ((fence).gather(table["id"]) for fence in (low[name] - reach, high[name] + reach))
        return pl.when(pl.col(name).is_between(*fences)).then(pl.col(name))

    means = by_gesture(values.with_columns(map(inside, measured)), pl.col(*measured).mean())
    spans = pl.col("t", "x", "y").last() - pl.col("t", "x", "y").first()
    duration, dx, dy, length, events = by_gesture(values, spans, pl.col("17").sum(), pl.len())
    whole = [*columns.heading(dx, dy)[1:], columns.over(abs(dx), abs(dy)), length, duration, events]
    features = [*means.get_columns()[:50], *whole, *means.get_columns()[50:]]
    return (
        pl.DataFrame({str(i): column for i, column in enumerate(features)}).drop_nulls().to_numpy()
    )


def answer(request: Any) -> tuple[float, Any]:
    __import__(request["peer"])
    compute = with_pandas if request["peer"] == "pandas" else with_polars
    seconds, features = timed(lambda _: compute(request["path"]))
    return seconds, features.tolist()


if __name__ == "__main__":
    serve(answer)
