import pickle

import kinesig
import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("kind", ["free-text", "fixed-text", "touch", "emg"])
def test_a_frame_reads_as_its_file(simulated, kind):
    data = kinesig.read(simulated(kind, "--users=2", "--sessions=1"))
    again = kinesig.read(data.to_frame())
    assert again.kind == data.kind == kind
    assert kinesig.inspect(again).per_user == kinesig.inspect(data).per_user
    if kind != "emg":  # A signal's rate is the whole part of what its times give.
        pd.testing.assert_frame_equal(kinesig.features(again), kinesig.features(data))


def test_arrays_dates_and_indexes_are_tables_too(typing):
    frame = kinesig.read(typing).to_frame()
    expected = kinesig.features(frame)["hold"]
    start = pd.Timestamp("2024-05-31", tz="UTC")
    dates = {name: start + pd.to_timedelta(frame[name], "ms") for name in ["press", "release"]}
    for table in [
        {name: column.to_numpy() for name, column in frame.items()},
        frame.to_records(index=False),
        frame.set_index(["user", "session"]),
        frame.astype({"user": "category"}),
        frame.assign(**dates),
        pickle.loads(pickle.dumps(kinesig.read(frame))),
    ]:
        np.testing.assert_allclose(kinesig.features(table)["hold"], expected, atol=1e-3)


def test_ids_and_dates_keep_their_values():
    times = pd.to_datetime([17 * 10**11 + 62, 17 * 10**11 + 201], unit="ms")
    typed = pd.DataFrame(
        {"key": ["a", None], "press": times, "release": times + pd.Timedelta(70, "ms")}
    )
    typed = typed.assign(user=np.uint64(2**63 + 1), session=pd.Timestamp("2024-01-02"))
    data = kinesig.read(typed.set_index(["user", "session"], drop=False), time_unit="ns")
    assert data.to_frame().iloc[0].tolist() == [
        str(2**63 + 1),
        "2024-01-02",
        "a",
        17e11 + 62,
        17e11 + 132,
    ]
    assert "empty key" in data.notes[0]


def test_evaluate_reads_as_it_is_told(typing):
    frame = kinesig.read(typing).to_frame()
    own = frame.assign(
        Who=frame.user, user="x", press=frame.press / 1e3, release=frame.release / 1e3
    )
    assert kinesig.evaluate(own, columns={"user": "Who"}, time_unit="s") == kinesig.evaluate(typing)
    with pytest.raises(kinesig.Error, match="read already"):
        kinesig.evaluate(kinesig.read(typing), time_unit="s")
    with pytest.raises(kinesig.Error, match="check time_unit"):
        kinesig.read(frame, time_unit="us")


def test_features_are_the_differences_of_the_times():
    typed = {"Who": ["a"] * 2, "key": ["NA", "="], "press": [0, 0.06], "release": [0.13, 0.1]}
    data = kinesig.read(typed, columns={"user": "Who"}, time_unit="s")
    table = kinesig.features(data)
    assert table["hold"].tolist() == [130, 40] and table["up_down"][1] == -70
    assert "key" not in table


def test_mistakes_raise_ordinary_exceptions(typing, tmp_path):
    with pytest.raises(FileNotFoundError):
        kinesig.read(tmp_path / "nothing.csv")
    with pytest.raises(ValueError, match="no column for release"):
        kinesig.read({"key": ["a"], "press": [1]})
    with pytest.raises(TypeError, match="names for its columns"):
        kinesig.read(np.zeros((3, 5)))
    with pytest.raises(kinesig.Error, match="hold_out"):
        kinesig.evaluate(typing, hold_out=2)
    with pytest.raises(ValueError, match="windw"):
        kinesig.evaluate(typing, windw=2)
