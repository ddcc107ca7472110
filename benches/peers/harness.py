"""What the peers' scripts share. Each reads JSON on standard input and writes JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

MISSING = 3
"""The exit status that tells the comparison to skip this peer."""


def serve(answer: Callable[[Any], Any]) -> None:
    """Answer the request. Peers are imported inside `answer`, so that a missing one is skipped."""
    try:
        json.dump(answer(json.load(sys.stdin)), sys.stdout)
    except ImportError:
        sys.exit(MISSING)


def timed(work: Callable[[int], T]) -> tuple[float, T]:
    """Return the median seconds over the runs that fit into a third of a second, and a result."""
    begun = time.perf_counter()
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work(len(times))
        times.append(time.perf_counter() - start)
        if time.perf_counter() - begun > 0.333:
            return statistics.median_low(times), result
