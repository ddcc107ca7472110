"""The poster's MFCCs with python_speech_features, and its networks in Keras."""

import os
from typing import Any

from harness import serve, timed


def recordings(path: str) -> dict[Any, Any]:
    import pandas as pd

    groups = pd.read_csv(path).groupby(["user", "session"])
    return {key: group.filter(like="emg").to_numpy(float) for key, group in groups}


def coefficients(signal: Any) -> Any:
    import numpy as np
    from python_speech_features import mfcc

    return np.hstack([mfcc(channel, 200, 2.0, 0.5, 13, 40, 512) for channel in signal.T])


def twin(network: str, classes: int) -> Any:
    import keras

    layers = keras.layers

    def dense(units: int, penalty: float) -> Any:
        regularizer = keras.regularizers.L2(penalty) if penalty else None
        return layers.Dense(units, activation="relu", activity_regularizer=regularizer)

    if network == "cnn":
        convolution = [layers.Conv1D(32, 5, activation="relu"), layers.MaxPooling1D(5)]
        hidden = [layers.Reshape((-1, 1)), *convolution, layers.Flatten(), dense(128, 0)]
    elif network == "ffn":
        hidden = [dense(256, 0), dense(128, 0.005), dense(64, 0.005)]
    else:
        cell = layers.LSTM(128) if network == "lstm" else layers.GRU(128)
        hidden = [layers.Reshape((1, -1)), layers.Bidirectional(cell), dense(128, 0.005)]
    model = keras.Sequential([*hidden, layers.Dropout(0.3), layers.Dense(classes, "softmax")])
    model.compile(keras.optimizers.Adam(1e-4), "sparse_categorical_crossentropy")
    return model


def one_session(path: str, network: str) -> float:
    import numpy as np

    tables = {key: coefficients(signal)[:-1] for key, signal in recordings(path).items()}
    users = sorted({user for user, _ in tables})

    def part(session: int, trained: bool) -> tuple[Any, Any]:
        keys = [key for key in tables if (key[1] == session) == trained]
        labels = [np.full(len(tables[key]), users.index(key[0])) for key in keys]
        return np.vstack([tables[key] for key in keys]), np.concatenate(labels)

    accuracies = []
    for session in sorted({session for _, session in tables}):
        model, (probes, truth) = twin(network, len(users)), part(session, trained=False)
        model.fit(*part(session, trained=True), batch_size=64, epochs=30, verbose=0)
        accuracies.append((model.predict(probes, 512, verbose=0).argmax(axis=1) == truth).mean())
    return float(np.mean(accuracies))


def answer(request: Any) -> tuple[float, float]:
    signals = list(recordings(request["path"]).values())
    coefficients(signals[0])
    if "network" not in request:
        seconds, tables = timed(lambda _: [coefficients(signal) for signal in signals])
        return seconds, float(sum(abs(table).sum() for table in tables))
    # Keras gets both cores, as Kinesig does here.
    os.environ.update(OMP_NUM_THREADS="2", TF_CPP_MIN_LOG_LEVEL="3")
    __import__("keras").utils.set_random_seed(0)
    return timed(lambda _: one_session(request["path"], request["network"]))


if __name__ == "__main__":
    serve(answer)
