"""Killourhy and Maxion's benchmark in vectorised NumPy and pandas."""

from functools import partial
from typing import Any

from harness import serve, timed


def distances(method: str, train: Any, probes: Any) -> Any:
    """Return users x probes, from users x entries x features of each."""
    import numpy as np

    mean = train.mean(axis=1, keepdims=True)
    train, probes = train - mean, probes - mean
    if method in ("mahalanobis", "nearest-neighbour"):
        covariance = train.transpose(0, 2, 1) @ train / (train.shape[1] - 1)
        inverse = np.linalg.pinv(covariance, rcond=1.49e-8, hermitian=True)
        turned = probes @ inverse
        squares = np.einsum("upf,upf->up", turned, probes)
        if method == "mahalanobis":
            return squares
        own = np.einsum("uef,uef->ue", train @ inverse, train)
        return squares + (own[:, None, :] - 2 * turned @ train.transpose(0, 2, 1)).min(axis=2)
    if method == "scaled-manhattan":
        probes /= np.abs(train).mean(axis=1, keepdims=True)
    elif method in ("scaled-euclidean", "outlier-count"):
        probes /= train.std(axis=1, ddof=1, keepdims=True)
    if method == "outlier-count":
        return (np.abs(probes) > 1.96).sum(axis=2)
    if "manhattan" in method:
        return np.abs(probes).sum(axis=2)
    return np.einsum("upf,upf->up", probes, probes)


def equal_error_rate(genuine: Any, impostor: Any) -> float:
    import numpy as np

    thresholds = np.unique(np.concatenate([[-1], genuine, impostor]))
    far = np.searchsorted(np.sort(impostor), thresholds, side="right") / len(impostor)
    frr = 1 - np.searchsorted(np.sort(genuine), thresholds, side="right") / len(genuine)
    return float(np.interp(0.0, far - frr, far))


def file_to_eer(path: str, method: str, _run: int) -> float:
    import numpy as np
    import pandas as pd

    table = pd.read_csv(path)
    users = table["subject"].nunique()
    entries = table.iloc[:, 3:].to_numpy().reshape(users, 400, -1)
    others = np.array([np.delete(np.arange(users), user) for user in range(users)])
    attacks = entries[:, :5][others].reshape(users, 5 * (users - 1), -1)
    scores = distances(
        method, entries[:, :200], np.concatenate([entries[:, 200:], attacks], axis=1)
    )
    return float(np.mean([equal_error_rate(own[:200], own[200:]) for own in scores]))


def answer(request: Any) -> list[tuple[float, float]]:
    file_to_eer(request["path"], "mahalanobis", 0)
    return [timed(partial(file_to_eer, request["path"], method)) for method in request["methods"]]


if __name__ == "__main__":
    serve(answer)
