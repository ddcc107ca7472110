import os
import pickle
import signal
import threading
import time

import kinesig
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve


class MeanHold(kinesig.Method):
    def enrol(self, model, sessions):
        return np.mean([self.prepare(model, session) for session in sessions])

    def prepare(self, model, window):
        return (window.release - window.press).mean()

    def score(self, model, profile, probes):
        return -np.abs(np.array(probes) - profile)


def test_evaluate_gives_what_the_command_does(typing, command, tmp_path):
    result = kinesig.evaluate(typing, ["cadence", "itad"], window=50, seed=2, out=tmp_path / "r")
    assert result == command("evaluate", typing, "--method=cadence,itad", "--window=50", "--seed=2")
    assert "EER, pooled" in str(result) and pickle.loads(pickle.dumps(result)) == result
    assert "--window=50" in (tmp_path / "r" / "index.html").read_text()
    assert kinesig.metrics(result.trials(), seed=2).differences == result.differences


def test_a_method_in_python_runs_under_the_protocol(typing):
    result = kinesig.evaluate(typing, MeanHold())
    trial = result.trials().iloc[-1]
    frame = kinesig.read(typing).to_frame().assign(hold=lambda f: f.release - f.press)
    own = frame[(frame.user == trial.claimed) & (frame.session != trial.session)]
    probe = frame[(frame.user == trial.actual) & (frame.session == trial.session)]
    window = probe.hold.iloc[int(trial.start) :][:100]
    expected = -abs(window.mean() - own.groupby("session").hold.mean().mean())
    assert trial.score == pytest.approx(expected) and result.method == "MeanHold"
    assert kinesig.evaluate(typing, [MeanHold(), "cadence"]).differences[0].difference < 0


def test_methods_have_names_of_their_own(typing):
    one, other = MeanHold(), MeanHold()
    other.name = "k=3"
    assert [part.method for part in kinesig.evaluate(typing, [one, other]).parts] == [
        "MeanHold",
        "k=3",
    ]
    other.name = "cadence"
    with pytest.raises(kinesig.Error, match="another name"):
        kinesig.evaluate(typing, other)


def test_a_methods_exceptions_come_through(typing):
    class Broken(MeanHold):
        def prepare(self, model, window):
            raise KeyError("mine")

    class Choosy(MeanHold):
        def enrol(self, model, sessions):
            if len(sessions[0]) % 3 == 0:
                raise kinesig.TooLittleData("not this one")
            return super().enrol(model, sessions)

    with pytest.raises(KeyError, match="mine"):
        kinesig.evaluate(typing, Broken())
    assert {user.reason for user in kinesig.evaluate(typing, Choosy()).left_out} == {"not this one"}


def test_metrics_equal_scikit_learns():
    is_genuine = np.arange(5000) < 500
    scores = np.random.default_rng(0).normal(2.0 * is_genuine).round(2)
    sides = scores[is_genuine], scores[~is_genuine]
    far, accepted, _ = roc_curve(is_genuine, scores, drop_intermediate=False)
    assert kinesig.eer(*sides) == pytest.approx(np.interp(0, far - (1 - accepted), far))
    np.testing.assert_allclose(kinesig.curve(*sides).far[::-1], far)
    table = {"claimed": ["a"] * 5000, "actual": np.where(is_genuine, "a", "b"), "score": scores}
    assert kinesig.metrics(table).auc == pytest.approx(roc_auc_score(is_genuine, scores))
    assert kinesig.eer([1, 2], [3, 4], distance=True) == 0


@pytest.mark.filterwarnings("ignore:with only")
def test_profiles_verify_and_identify(typing, command, tmp_path):
    frame = kinesig.read(typing).to_frame()
    later = frame[frame.session == frame.session.max()]
    profile = kinesig.enroll(frame.drop(later.index), "sim2", out=tmp_path / "p")
    assert kinesig.verify(pickle.loads(pickle.dumps(profile)), later, user="sim2")
    rejected = kinesig.verify(tmp_path / "p", later, user="sim1")
    assert not rejected and rejected.reason == "unlike"
    assert kinesig.identify(later[later.user == "sim2"], [profile]).user == "sim2"
    assert command("identify", typing, "--profiles", tmp_path, "--user=sim1")["user"] is None


@pytest.mark.parametrize("job", ["evaluate", "fit"])
def test_ctrl_c_ends_a_job_that_would_run_for_minutes(typing, job):
    # The timer's thread can run only if the job has released the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        if job == "evaluate":
            kinesig.evaluate(typing, splits=10_000)
        else:
            records = np.random.default_rng(0).random((20_000, 200))
            forest = kinesig.RandomForestClassifier(5000, max_features=None, max_depth=6)
            forest.fit(records, np.arange(20_000) % 2)
    before = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - before < 0.4, "the work goes on in the background"
