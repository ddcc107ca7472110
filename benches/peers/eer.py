"""The EER of many scores, from scikit-learn's ROC curve."""

from typing import Any

from harness import serve, timed


def equal_error_rate(genuine: Any, scores: Any) -> float:
    """Interpolate between the two ROC points on either side of FAR = FRR."""
    import numpy as np
    from sklearn.metrics import roc_curve

    far, accepted, _ = roc_curve(genuine, scores)
    return float(np.interp(0.0, far - (1 - accepted), far))


def answer(request: Any) -> tuple[float, float]:
    import numpy as np

    genuine = np.arange(request["scores"]) < request["scores"] // 10
    scores = np.random.default_rng(0).normal(3.0 * genuine)
    equal_error_rate([True, False], [1.0, 0.0])
    return timed(lambda _: equal_error_rate(genuine, scores))


if __name__ == "__main__":
    serve(answer)
