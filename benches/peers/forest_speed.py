"""Time scikit-learn's forest, or Intel's drop-in for it."""

from typing import Any

from harness import serve, timed


def measure(forest: Any, table: Any) -> dict[str, float]:
    import numpy as np

    records, probes = (np.array(table[part]["records"]) for part in ("train", "test"))
    labels, truth = (np.array(table[part]["labels"], dtype=int) for part in ("train", "test"))

    def fit(seed: int) -> Any:
        return forest(n_estimators=100, n_jobs=1, random_state=seed).fit(records, labels)

    fit(0).predict(probes)
    fit_time, model = timed(fit)
    many, _ = timed(lambda _: model.predict(probes))
    few, _ = timed(lambda run: model.predict(probes[3 * (run % 1000) :][:3]))
    models = [model, *map(fit, range(1000, 1019))] if len(labels) <= 200 else [model]
    accuracy = float(np.mean([each.predict(probes) == truth for each in models]))
    return {"fit": fit_time, "predict_few": few, "predict_many": many, "accuracy": accuracy}


def answer(request: Any) -> list[dict[str, float]]:
    if request["peer"] == "scikit-learn":
        from sklearn.ensemble import RandomForestClassifier
    else:
        from sklearnex.ensemble import RandomForestClassifier
    return [measure(RandomForestClassifier, table) for table in request["tables"]]


if __name__ == "__main__":
    serve(answer)
