"""Time Kinesig's Python package beside its peers. Tables and scores are simulated."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eer import equal_error_rate
from harness import serve, timed

Row = tuple[str, float, str, float]


def forests() -> Iterator[Row]:
    import numpy as np
    from kinesig import RandomForestClassifier as Ours
    from sklearnex.ensemble import RandomForestClassifier as Theirs

    def seconds(forest: Any, records: Any, labels: Any) -> float:
        def fit(seed: int) -> Any:
            return forest(n_jobs=1, random_state=seed).fit(records, labels)

        fit(0)
        return timed(fit)[0]

    for rows, columns, classes in [
        (90, 9, 2),
        (120, 13, 3),
        (300, 11, 2),
        (300, 11, 3),
        (1500, 15, 2),
        (1500, 15, 5),
        (12_000, 20, 2),
    ]:
        labels = np.arange(rows) % classes
        records = np.random.default_rng(rows).normal(0.4 * labels[:, None], 1, (rows, columns))
        ours, theirs = (seconds(forest, records, labels) for forest in (Ours, Theirs))
        yield f"fit {rows} x {columns}, {classes} classes", ours, "scikit-learn-intelex", theirs


def eers() -> Iterator[Row]:
    import kinesig
    import numpy as np
    from pyeer.eer_stats import calculate_roc, get_eer_values

    is_genuine = np.arange(10_000_000) < 1_000_000
    scores = np.random.default_rng(0).normal(3.0 * is_genuine)
    genuine, impostor = scores[is_genuine], scores[~is_genuine]
    work, ours = "the EER of ten million scores", timed(lambda _: kinesig.eer(genuine, impostor))[0]
    yield work, ours, "roc_curve", timed(lambda _: equal_error_rate(is_genuine, scores))[0]
    lists = genuine.tolist(), impostor.tolist()
    yield work, ours, "pyeer", timed(lambda _: get_eer_values(*calculate_roc(*lists)[1:]))[0]


def evaluations(data: str) -> Iterator[Row]:
    import kinesig

    def both(method: str, protocol: str) -> Row:
        command = [str(Path(sys.executable).with_name("kinesig")), "evaluate", data]
        command += ["--threads=1", f"--method={method}", f"--protocol={protocol}"]
        ours, _ = timed(lambda _: kinesig.evaluate(data, method, protocol=protocol, threads=1))
        theirs, _ = timed(lambda _: subprocess.run(command, check=True, capture_output=True))
        return f"evaluate, {method}", ours, "the command", theirs

    yield both("cadence", "unseen")
    yield both("word-ensemble", "paper")


def answer(request: Any) -> list[Row]:
    return [*forests(), *eers(), *evaluations(request["data"])]


if __name__ == "__main__":
    serve(answer)
