import os
import signal

import kinesig
import numpy as np
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **settings) as cluster, Client(cluster) as own:
        yield own


def test_a_cluster_gives_the_result_of_one_machine(typing, client):
    for data in [typing, kinesig.read(typing).to_frame()]:
        alone = kinesig.evaluate(data, ["cadence", "itad"], impostors=3)
        shared = kinesig.evaluate(data, ["cadence", "itad"], impostors=3, client=client, shards=5)
        assert shared == alone and shared.trials().equals(alone.trials())


def test_a_worker_may_be_killed_in_the_middle_of_a_shard(typing, client, tmp_path):
    mark = tmp_path / "killed"

    class Deadly(kinesig.Method):
        def enrol(self, model, sessions):
            try:
                mark.touch(exist_ok=False)
            except FileExistsError:
                return sessions[0].press.diff().median()
            os.kill(os.getpid(), signal.SIGKILL)

        def score(self, model, profile, probes):
            return [-np.abs(probe.press.diff().median() - profile) for probe in probes]

    before = set(client.run(os.getpid).values())
    shared = kinesig.evaluate(typing, Deadly(), client=client)
    assert before - set(client.run(os.getpid).values())
    assert shared == kinesig.evaluate(typing, Deadly())
