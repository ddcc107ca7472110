"""Fit and ask the word ensemble's forests with scikit-learn, as the paper does."""

import time
from typing import Any

from harness import serve


def answer(request: Any) -> tuple[float, list[list[bool]]]:
    import numpy as np
    from sklearn.ensemble import RandomForestClassifier

    forests = [[np.array(f[part]) for part in ("records", "labels", "probes")] for f in request]
    start = time.process_time()
    verdicts = [
        RandomForestClassifier(random_state=seed).fit(records, labels).predict(probes).tolist()
        for seed, (records, labels, probes) in enumerate(forests)
    ]
    return time.process_time() - start, verdicts


if __name__ == "__main__":
    serve(answer)
