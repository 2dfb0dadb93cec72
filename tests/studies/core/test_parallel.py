import importlib
import os
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from studies import InputError
from studies._core.parallel import Workers

PLACES = [{"jobs": 1}, {"jobs": 2}, {"jobs": 2, "threads": True}]


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_results_keep_the_order_of_the_items(place):
    def first_is_slow(values, i):
        time.sleep(0.05 * (i == 0))
        return values[i]

    with Workers(**place) as workers:
        assert workers.map(first_is_slow, np.arange(7) ** 2, range(7)) == [i**2 for i in range(7)]
        assert workers.map(first_is_slow, np.arange(7), iter([3, 1])) == [3, 1]
        assert workers.map(first_is_slow, None, []) == []


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_a_piece_has_one_thread_and_its_error_reaches_the_caller(place):
    importlib.import_module("sklearn")  # which loads OpenMP

    def threads(matrix, i):
        if i == 9:
            raise InputError("no ninth piece")
        return {pool["num_threads"] for pool in threadpool_info()}

    with Workers(**place) as workers:
        assert workers.map(threads, np.eye(2), range(3)) == [{1}] * 3
        with pytest.raises(InputError, match="no ninth piece"):
            workers.map(threads, np.eye(2), range(12))


def test_shared_data_reach_each_process_once():
    class Stamped:
        def __getstate__(self):
            return {"stamp": None}

        def __setstate__(self, state):
            self.stamp = os.urandom(8)

    shared = Stamped()
    shared.stamp = None
    with Workers(jobs=2) as workers:
        seen = set(workers.map(lambda data, _: (os.getpid(), data.stamp), shared, range(30)))
    assert len(seen) == len({pid for pid, _ in seen})


def test_one_job_stays_in_this_process_and_needs_no_joblib():
    script = (
        "import os, sys; from studies._core.parallel import Workers\n"
        "with Workers(1) as w: assert w.map(lambda *_: os.getpid(), 0, 'ab') == [os.getpid()] * 2\n"
        "print(sorted({'joblib', 'dask', 'rich', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_workers_and_their_copy_of_the_data_go_when_the_run_is_killed(tmp_path):
    script = (
        "import os, time; from studies._core.parallel import Workers\n"
        "def kill(pid, _): os.kill(pid, 9); time.sleep(600)\n"
        "Workers(2).map(kill, os.getpid(), range(2))"
    )
    # The pipes stay open for as long as any worker lives.
    killed = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        timeout=120,
    )
    assert killed.returncode == -9
    assert not list(tmp_path.glob("mtlbounds-*"))


@pytest.mark.parametrize("jobs", [0, -2, 1.5, "two"])
def test_bad_jobs(jobs):
    with pytest.raises(InputError, match="jobs must be"):
        Workers(jobs)


def test_an_unreachable_scheduler_is_an_input_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("studies._core.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
    with (
        pytest.raises(InputError, match=f"cannot reach a Dask scheduler at {address}"),
        Workers(scheduler=address),
    ):
        pass


def test_a_scheduler_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "studies._core.cluster", None)
    with pytest.raises(InputError, match=r"mtlbounds\[cluster\]"), Workers(scheduler=""):
        pass
