"""`curve` and `check` where no Gram matrix is stored, and where rows are sparse."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

import studies
from mtl_models.kernels import gram_matrices
from studies._cli.main import main
from studies._complexity import kernel_data, storage

LIMIT = "MTLBOUNDS_MEMORY_GIB"
X = np.random.default_rng(0).normal(size=(500, 4))
TASKS = studies.Tasks(X, np.sign(X[:, 0]), np.repeat([0, 1], [300, 200]))
QUICK = {"s": 1, "draws": 256}


@pytest.fixture(autouse=True)
def few_landmarks(monkeypatch):
    monkeypatch.setattr(storage, "_LANDMARKS", 32)
    monkeypatch.setattr(storage, "_FEWEST_LANDMARKS", 16)


@pytest.mark.parametrize(
    ("sizes", "kernels", "sampler", "chosen"),
    [
        ([4000] * 2, 1, "walsh", "stored"),
        ([10_000] * 2, 1, "walsh", "tiles"),
        ([10_000] * 2, 1, "iid", "stored"),
        ([150] * 2000, 9, "walsh", "stored"),
        ([100_000] * 2, 1, "walsh", "landmarks"),
        ([100_000] * 2, 9, "iid", "landmarks"),
        ([100_000] * 100, 1, "walsh", "tiles"),
        ([1000] * 3000, 1, "walsh", "tiles"),
    ],
)
def test_the_size_decides(sizes, kernels, sampler, chosen, monkeypatch):
    monkeypatch.undo()
    assert storage.Storage(sampler=sampler)._by_size(sizes, kernels, 1) == chosen


def test_grams_over_the_limit_become_tiles(monkeypatch):
    options = QUICK | {"kernels": ["gaussian:3", "poly:2", "dot"]}
    (stored,) = studies.curve(TASKS, **options).points
    monkeypatch.setenv(LIMIT, "0.006")
    result = studies.curve(TASKS, **options)
    (tiled,) = result.points
    assert (stored.embedding, tiled.embedding, tiled.bracket) == ("stored", "tiles", 0)
    assert tiled.erc == pytest.approx(stored.erc, rel=1e-10)
    assert "in tiles" in str(result.notes) and "Frobenius" in str(result.notes)


def test_the_bracket_is_in_the_result(tmp_path):
    np.savez(tmp_path / "data.npz", X=X, y=TASKS.y, task=TASKS.task_ids)
    words = f"curve {tmp_path}/data.npz --s 1 --draws 256 --embedding landmarks"
    shown = CliRunner().invoke(main, words.split()).stdout
    assert "bracket" in shown and "1e-09" in shown
    (point,) = json.loads(CliRunner().invoke(main, [*words.split(), "--json"]).stdout)["points"]
    (stored,) = studies.curve(TASKS, **QUICK).points
    assert (point["embedding"], point["bracket_failure"]) == ("landmarks", 1e-9)
    assert abs(point["erc"] - stored.erc) < point["bracket"] < 0.15 * stored.erc
    assert 0.8 * stored.lower_bound < point["lower_bound"] < stored.lower_bound


def test_the_figure_and_the_table_show_the_bracket():
    result = studies.curve(TASKS, over="N", values=[50, 100], embedding="landmarks", **QUICK)
    labels = str(result.plot().get_legend_handles_labels()[1])
    assert "and the bracket" in labels and "2e-09" in labels
    assert (result.to_frame()["bracket"] > 0).all()


@pytest.mark.parametrize("embedding", ["tiles", "landmarks"])
def test_cores_and_clusters_change_nothing(embedding):
    distributed = pytest.importorskip("distributed")
    alone = studies.curve(TASKS, embedding=embedding, jobs=1, **QUICK).points
    assert studies.curve(TASKS, embedding=embedding, jobs=2, **QUICK).points == alone
    with distributed.LocalCluster(
        n_workers=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs="critical",
    ) as cluster:
        far = studies.curve(
            TASKS, embedding=embedding, scheduler=cluster.scheduler_address, **QUICK
        )
    assert far.points == alone


@pytest.mark.parametrize("embedding", ["tiles", "landmarks"])
def test_check(embedding):
    result = studies.check(TASKS, s=2, draws=64, embedding=embedding)
    assert result.holds and result.embedding == embedding
    assert (result.points[0].bracket > 0) == (embedding == "landmarks")


@pytest.mark.parametrize(
    "options",
    [
        {"kernels": "dot"},
        {},
        {"embedding": "tiles"},
        {"embedding": "landmarks"},
        {"of": "schatten:1", "kernels": "linear", "s": None},
    ],
)
def test_sparse_rows_stay_sparse(options, monkeypatch):
    rows, ids = (X * (X > 0))[:80], np.repeat([0, 1], 40)
    (dense,) = studies.curve(studies.Tasks(rows, ids, ids), **QUICK | options).points
    tasks = studies.Tasks(sparse.csr_array(rows), ids, ids)
    monkeypatch.setattr(studies.Tasks, "X", property(lambda _: pytest.fail("dense")), raising=False)
    (found,) = studies.curve(tasks, **QUICK | options).points
    assert found.erc == pytest.approx(dense.erc)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"embedding": "nystroem"}, "auto, stored, tiles, landmarks"),
        ({"embedding": "tiles", "kernels": "dot"}, "needs no Gram"),
        ({"embedding": "landmarks", "kernels": "linear", "of": "schatten:1"}, "between tasks"),
        ({"embedding": "tiles", "draws": 10**8}, "fewer"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(studies.InputError, match=words):
        studies.curve(TASKS, **options)


def test_landmarks_that_do_not_fit(monkeypatch):
    monkeypatch.setenv(LIMIT, "0.0001")
    with pytest.raises(studies.InputError, match="use --embedding tiles"):
        studies.curve(TASKS, embedding="landmarks")


def test_a_degenerate_kernel_is_noticed_in_tiles():
    with pytest.warns(UserWarning, match="nearly the identity"):
        studies.curve(TASKS, kernels="gaussian:1e-9", embedding="tiles", **QUICK)


def test_a_quick_test_of_given_grams_is_admitted(monkeypatch):
    grams = [gram_matrices("linear", X[:size]) for size in (30, 10)]
    assert "semidefinite" not in str(studies.curve(grams=grams, **QUICK).notes)
    monkeypatch.setattr(kernel_data, "MOST_FACTORED", 20)
    assert "1 of 2 tasks have over 20 rows" in str(studies.curve(grams=grams, **QUICK).notes)
