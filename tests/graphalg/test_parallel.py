import os
import signal
import socket
import sys
import threading
import time

import numpy as np
import pytest

from mirlink import MirlinkError
from mirlink.graphalg import ensemble, parallel
from mirlink.graphalg.evaluation import evaluate
from mirlink.graphalg.parallel import cluster, run
from mirlink.methods import fitter
from mirlink.simulation import simulate
from tests.graphalg.networks import all_scores


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(parallel, "WORTH_THREADS", 0)
    monkeypatch.setattr(parallel, "WORTH_PROCESSES", 0)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)


def test_a_small_job_stays_in_the_calling_thread():
    assert set(run(lambda _: (os.getpid(), threading.get_ident()), range(5), processes=True)) == {
        (os.getpid(), threading.get_ident())
    }


@pytest.mark.parametrize("processes", [False, True])
def test_shared_work_comes_back_in_order(eager, processes):
    def work(item):
        time.sleep(0.01 * (item % 3))
        return item, sum(run(abs, range(item))), os.getpid(), threading.get_ident()

    items, sums, pids, threads = zip(*run(work, range(40), processes=processes), strict=True)
    assert items == tuple(range(40)) and sums[10] == 45
    assert len(set(pids if processes else threads)) > 1 and (len(set(pids)) > 1) == processes


def test_work_that_cannot_be_pickled_stays_here(eager):
    lock = threading.Lock()
    assert list(run(lambda _: (lock.locked(), os.getpid()), range(4), processes=True)) == [(False, os.getpid())] * 4


def test_a_slow_reader_holds_the_work_back(eager):
    started = []
    outcomes = run(started.append, range(500))
    next(outcomes), next(outcomes)
    time.sleep(0.1)
    assert len(started) <= 1 + 2 * parallel.AHEAD
    assert len(list(outcomes)) == 498


@pytest.mark.parametrize("error", [MirlinkError, KeyboardInterrupt])
def test_an_error_or_ctrl_c_stops_the_rest(eager, error):
    started = []

    def work(item):
        started.append(item)
        if item == 3 and error is MirlinkError:
            raise MirlinkError("bad")
        if item == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.02)

    with pytest.raises(error):
        list(run(work, range(500)))
    assert len(started) < 30


def test_a_cluster_gives_the_same_results(workers):
    network = simulate().network("ef")
    methods = {"ensemble": ensemble.fit, "brw": fitter("brw", {})}

    def results():
        scores = all_scores(ensemble.fit(network, 0), network)
        return scores.tolist(), evaluate(network, methods, ["publications"], folds=3)

    with cluster(workers.scheduler_address):
        assert os.getpid() not in set(run(lambda _: os.getpid(), range(4)))
        there = results()
    assert there == results()


def test_a_worker_killed_part_way_loses_nothing(workers):
    held = np.arange(300_000)

    def work(item):
        time.sleep(0.05)
        return int(held[item]), os.getpid()

    found = []
    with cluster(workers.scheduler_address):
        for item, pid in run(work, range(40)):
            found.append(item)
            if item == 2:
                os.kill(pid, signal.SIGKILL)
    assert found == list(range(40))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(MirlinkError, match=f"No Dask scheduler answers at {address}"), cluster(address):
            pass


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with cluster(None):
        assert list(run(abs, [-1, -2])) == [1, 2]
    with pytest.raises(MirlinkError, match=r"mirlink\[dask\]"), cluster("unused"):
        pass
