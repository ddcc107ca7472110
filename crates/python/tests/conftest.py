import json
import subprocess
import sys
from pathlib import Path

import pytest


def run(*arguments):
    program = Path(sys.executable).with_name("kinesig")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout


@pytest.fixture(scope="session")
def command():
    """The JSON of the command that the package installs."""
    return lambda *arguments: json.loads(run(*arguments, "--json"))


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    def simulate(kind, *flags):
        path = tmp_path_factory.mktemp("data") / f"{kind}.csv"
        run("simulate", kind, *flags, "--out", path)
        return path

    return simulate


@pytest.fixture(scope="session")
def typing(simulated):
    return simulated("free-text", "--users=12", "--sessions=3", "--keys=800")
