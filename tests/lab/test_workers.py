"""What reaches worker processes and clusters, and what is said while waiting for them."""

import os

import pytest

import sandbox
from sandbox.content.model_files import own_models
from sandbox.lab import cluster
from sandbox.lab.batch import each_result

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}


@pytest.fixture
def one_thread():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **LOOPBACK) as it:
        yield it


def test_a_cluster_with_one_thread_is_used(one_thread):
    def place(number):
        import distributed

        return number, distributed.get_worker().address

    [worker] = one_thread.workers.values()
    found = each_result(place, [(1,), (2,), (3,)], scheduler=one_thread.scheduler_address)
    assert list(found) == [(number, worker.address) for number in (1, 2, 3)]


def test_a_sweep_says_when_its_workers_have_died_and_keeps_its_rows(one_thread, duel, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.3)

    def watch(text, share):
        if share > 0 and one_thread.workers:
            one_thread.sync(next(iter(one_thread.workers.values())).close)

    with pytest.raises(sandbox.SandboxError, match="has no workers"):
        sandbox.sweep(
            duel, {}, games=500, output=tmp_path / "a.csv", scheduler=one_thread.scheduler_address, watch=watch
        )
    assert "has no workers. Waiting" in caplog.text
    assert (tmp_path / "a.csv").read_text().count("\n") > 1


def test_retrained_models_reach_a_cluster(one_thread, tmp_path, monkeypatch):
    monkeypatch.setattr("sandbox.lab.carried_models._folder", lambda: tmp_path / "elsewhere")

    def model_there():
        from sandbox.content.model_files import own_models

        return os.fspath(own_models()), (own_models() / "battle-1.npz").read_bytes()

    own_models().mkdir(parents=True)
    for training in (b"first", b"second"):
        (own_models() / "battle-1.npz").write_bytes(training)
        [(folder, content)] = each_result(model_there, [()], scheduler=one_thread.scheduler_address)
        assert content == training and folder.startswith(os.fspath(tmp_path / "elsewhere"))


@pytest.mark.parametrize(
    "play",
    [
        lambda duel, watch: sandbox.run(duel, settings={"commander.1.kind": "opponent"}, watch=watch),
        lambda duel, watch: sandbox.sweep(duel, {"commander.1.kind": ["none", "opponent"]}, games=1, watch=watch),
    ],
    ids=["set", "sweep"],
)
def test_training_on_first_use_shows_its_progress(duel, play):
    class Heard(Exception):
        pass

    def watch(text, share):
        raise Heard(text)

    own_roster = '[roster]\nextends = "balanced"\nunit.archer.hp = 123\n'
    duel.write_text(duel.read_text().replace('roster = "balanced"\n', "") + own_roster)
    with pytest.raises(Heard, match=r"(?i)battle|training"):
        play(duel, watch)
    assert not own_models().exists()
