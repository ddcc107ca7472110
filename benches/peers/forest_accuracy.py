"""What scikit-learn's forests learn from the public tables that it ships."""

from typing import Any

from harness import serve


def means(forests: list[Any], records: Any, labels: Any) -> dict[str, Any]:
    import numpy as np

    for forest in forests:
        forest.fit(records[::2], labels[::2])
    probabilities = [forest.predict_proba(records[1::2]) for forest in forests]
    return {
        "records": records.tolist(),
        "labels": labels.tolist(),
        "accuracy": np.mean([forest.score(records[1::2], labels[1::2]) for forest in forests]),
        "out_of_bag": np.mean([f.oob_score_ for f in forests]) if forests[0].oob_score else None,
        "probabilities": np.mean(probabilities, axis=0).ravel().tolist(),
        "importances": np.mean([f.feature_importances_ for f in forests], axis=0).tolist(),
    }


def answer(request: Any) -> list[dict[str, Any]]:
    from sklearn import datasets
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

    learners: dict[str, tuple[Any, dict[str, Any]]] = {
        "forest": (RandomForestClassifier, {"oob_score": True}),
        "balanced": (RandomForestClassifier, {"class_weight": "balanced"}),
        "extra trees": (ExtraTreesClassifier, {}),
    }
    references = []
    for table in ("iris", "wine", "breast_cancer", "digits"):
        records, labels = getattr(datasets, f"load_{table}")(return_X_y=True)
        for learner, (kind, settings) in learners.items():
            forests = [kind(random_state=seed, **settings) for seed in range(request["seeds"])]
            references.append(
                {"table": table, "learner": learner} | means(forests, records, labels)
            )
    return references


if __name__ == "__main__":
    serve(answer)
