"""Dependent rows are refused, and independent ones hardly ever."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

import studies
from studies import InputError, Tasks, load_tasks
from studies._certify.rows.dependence import refuse_dependence, signs_of_dependence
from studies._data.ids import repeated_ids
from studies._data.readers.frames import frame_table


def signs(tasks, **what):
    return " ".join(signs_of_dependence(tasks, list(tasks._members.values()), **what))


def frame(count=300, **columns):
    rng = np.random.default_rng(0)
    features = {name: rng.normal(size=count) for name in "abc"}
    return pd.DataFrame({**columns, **features, "label": rng.integers(2, size=count)})


def prototypes(rng, n):
    return (rng.random((4, 25)) < 0.5)[rng.integers(4, size=n)] ^ (rng.random((n, 25)) < 0.04)


def words(rng, n):
    return sparse.csr_array(1.0 * (rng.random((n, 200)) < 0.5 / np.arange(1, 201)))


FEATURES = {
    "continuous": lambda rng, n: rng.normal(size=(n, 5)),
    "rounded": lambda rng, n: (rng.normal(size=(n, 1)) + rng.normal(size=(n, 3)) / 3).round(1),
    "binary": lambda rng, n: rng.integers(2, size=(n, 6)),
    "correlated binary": prototypes,
    "one-hot": lambda rng, n: np.eye(4)[rng.integers(4, size=(n, 5))].reshape(n, -1),
    "counts": lambda rng, n: rng.poisson(rng.gamma(2, 8, size=(n, 1)), size=(n, 3)),
    "sparse": words,
}


def honest(kind, n, seed):
    """Independent rows, in one task or three, with any kind of label, sorted by it or not."""
    rng = np.random.default_rng([seed, n])
    X = FEATURES[kind](rng, n)
    y = X @ rng.normal(size=X.shape[1]) + rng.normal(size=n) / 3
    if seed % 3:
        y = 1.0 * (y > np.median(y))
    task = rng.integers(rng.choice([1, 3]), size=n)
    order = [np.arange(n), np.argsort(y, kind="stable"), np.lexsort((-y, task))][rng.integers(3)]
    if kind == "sparse":
        return Tasks(X[order], y[order], task[order])
    table = pd.DataFrame(1 * X[order]).add_prefix("x")
    return load_tasks(table.assign(id=np.arange(n), task=task[order], label=y[order]))


def test_independent_rows_are_hardly_ever_refused():
    runs = [(kind, n, seed) for kind in FEATURES for n in (30, 300) for seed in range(15)]
    assert sum(bool(signs(honest(*run))) for run in runs) <= 0.01 * len(runs)


@pytest.mark.parametrize("kind", FEATURES)
def test_shuffled_copies_are_a_sign(kind):
    rng = np.random.default_rng(0)
    X, y = FEATURES[kind](rng, 100), rng.integers(2, size=100)
    copies = rng.permutation(np.repeat(np.arange(100), 5))
    assert "repeat" in signs(Tasks(X[copies], y[copies]))


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_a_few_oversampled_rows_are_a_sign(store):
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.r_[:300, :15])
    assert "15 rows repeat" in signs(Tasks(store(rng.normal(size=(300, 4))[rows]), rows % 2))


def test_the_same_items_in_many_tasks_are_a_sign_until_they_are_named():
    rng = np.random.default_rng(0)
    items = np.concatenate([rng.choice(80, 50, replace=False) for _ in range(6)])
    data = rng.normal(size=(80, 4))[items], items % 2, np.repeat(np.arange(6), 50)
    assert "an item in another task" in signs(Tasks(*data))
    assert not signs(Tasks(*data, groups=items))
    assert not signs(Tasks(*data, rows=items))


def test_visits_in_a_run_are_a_sign_until_they_are_named():
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(60), 5)
    X = rng.normal(size=(60, 5))[who] + rng.normal(size=(300, 5)) / 3
    for y in (rng.integers(2, size=60)[who], rng.normal(size=60)[who]):
        assert "Successive rows" in signs(Tasks(X, y))
        assert not signs(Tasks(X, y), order=False)
        assert not signs(Tasks(X, y, groups=who))


def test_a_regression_sorted_by_its_label_is_no_sign():
    x = np.sort(np.random.default_rng(0).normal(size=400))
    assert not signs(Tasks(x[:, None], -2 * x))


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"])
def test_rows_in_time_order_are_told_of_the_future(spelling):
    table = frame(when=pd.date_range("2020-01-01", periods=300).strftime(spelling))
    assert "No bound here speaks of the future" in signs(load_tasks(table, drop="when"))
    assert not signs(load_tasks(table.sample(frac=1, random_state=0), drop="when"))


RNG = np.random.default_rng(1)
WHO = RNG.permutation(np.repeat(np.arange(60), 5))


@pytest.mark.parametrize("options", [{}, {"drop": 1}, {"features": "a,b"}, {"rows": 200}])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("patient_id", WHO),
        ("PatientID", WHO % 4),
        ("subject", WHO),
        ("who", WHO),
        ("who", [f"P{i:03}" for i in WHO]),
        ("who", RNG.integers(10**7, 10**8, size=60)[WHO]),
    ],
)
def test_a_repeated_id_is_a_sign_and_no_feature(name, values, options):
    table = frame(**{name: values})
    tasks = load_tasks(table, **options)
    assert tasks.X.shape[1] <= 3
    assert f"column {name!r} looks like an id" in signs(tasks, order=False, features=False)
    assert not signs(load_tasks(table, group=name))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", RNG.integers(18, 90, size=300)),
        ("visits", RNG.geometric(0.1, size=300)),
        ("zip_code", RNG.integers(10**5, 10**6, size=60)[WHO]),
        ("category_id", WHO),
        ("paid", WHO % 2),
        ("patient", WHO % 2),
        ("num_patients", RNG.poisson(30, size=300)),
        ("salary", 1000 * RNG.integers(100, 160, size=300)),
    ],
)
def test_an_ordinary_feature_is_no_id(name, values):
    table = frame(**{name: values})
    assert load_tasks(table).X.shape[1] == 4
    assert not signs(load_tasks(table)) + signs(load_tasks(table, drop=name))


def test_an_id_is_named_when_set_aside_and_kept_when_asked_for():
    table = frame(patient_id=WHO)
    assert "column 'patient_id' looks like an id and is no feature" in load_tasks(table).describe()
    kept = load_tasks(table, features="patient_id,a")
    assert kept.X[:, 0].tolist() == WHO.tolist()
    assert "patient_id" in signs(kept)


def test_an_id_that_cuts_across_groups_or_files_is_seen(tmp_path):
    table = frame(patient_id=WHO, visit=np.arange(300) // 2)
    assert "more than one group" in signs(load_tasks(table, group="visit"))
    for name, part in frame(patient_id=np.tile(np.arange(150), 2)).groupby(np.arange(300) // 150):
        part.to_csv(tmp_path / f"{name}.csv")
    assert "150 of its 150 values" in signs(load_tasks(tmp_path))


def test_ids_of_shared_rows_and_of_tasks_are_no_sign():
    table = frame(id=np.arange(300), task=WHO % 3, site_id=WHO % 3, other=WHO % 2)
    assert not signs(load_tasks(table, label="label,other"))


def test_ids_beside_predictions():
    table = frame_table(frame(patient_id=WHO, ward=WHO % 7))
    assert "patient_id" in repeated_ids(table, [4, 5])[0]
    assert repeated_ids(table, [4, 5], group=0) == repeated_ids(table, [4, 5], group=1) == []


def test_the_declaration_survives_cuts_and_pairs_but_not_repeats():
    assert load_tasks(pairs="0/1,0/2", per_class=20, scale=True).independent_rows
    tasks = studies.synthetic_tasks()
    assert tasks.take([0, 1]).independent_rows
    assert not tasks.take([0, 1, 1]).independent_rows
    assert not signs(dataclasses.replace(load_tasks(frame(id=WHO)), independent_rows=True))


def test_the_refusal_says_what_was_seen_and_what_to_do():
    refuse_dependence([])
    with pytest.raises(InputError, match=r"Seen\..*--group.*--independent-rows.* More\.$"):
        refuse_dependence(["Seen."], group_advice="More.")


def test_an_unused_id_variable_is_a_sign(tmp_path):
    np.savez(tmp_path / "d.npz", X=frame()[["a", "b"]], y=WHO % 2, subject=WHO)
    assert "'subject' looks like an id" in signs(load_tasks(tmp_path / "d.npz"))
    assert not signs(load_tasks(tmp_path / "d.npz", group="subject"))


def saved(tmp_path, **columns):
    path = tmp_path / "table.csv"
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def visits(patients=60, each=5):
    """Every patient has one coin for a label, and features that tell nothing but who it is."""
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(patients), each)
    X = rng.normal(size=(patients, 6))[patient] + 0.01 * rng.normal(size=(len(patient), 6))
    return X, rng.integers(2, size=patients)[patient], patient


@pytest.mark.parametrize("sign", ["repeats", "runs", "twins"])
def test_dependent_rows_are_refused_and_both_ways_out_work(sign):
    X, y, patient = visits()
    order = np.arange(len(y)) if sign == "runs" else np.random.default_rng(1).permutation(len(y))
    X = X if sign == "runs" else X[patient * 5]
    ids = np.arange(len(y)) % 5 if sign == "twins" else np.zeros(len(y))
    tasks, model = Tasks(X[order], y[order], ids[order]), KNeighborsClassifier(1)
    with pytest.raises(InputError, match=r"(?s)--group.*--independent-rows"):
        studies.certify(tasks, model)
    declared = studies.certify(tasks, model, independent_rows=True)
    assert "--independent-rows" in str(declared.assumptions)
    assert "from the same people, sites and period" in declared.population
    if sign != "twins":
        assert declared.best().bound < 0.1
        grouped = studies.certify(Tasks(X[order], y[order], groups=patient[order]), model)
        assert grouped.best().bound > 0.5


def test_a_repeated_id_beside_predictions_is_refused_but_their_order_is_not_tested(run, tmp_path):
    _, y, patient = visits()
    path = saved(tmp_path, patient_id=patient, label=np.sort(y), pred=np.sort(y))
    refused = run("certify", path, "--predictions", "pred")
    assert refused.exit_code == 2 and "patient_id" in refused.stderr
    for way in (["--group", "patient_id"], ["--independent-rows"]):
        assert run("certify", path, "--predictions", "pred", *way).exit_code == 0
    path = saved(tmp_path, label=np.sort(y), pred=np.sort(y))
    assert run("certify", path, "--predictions", "pred").exit_code == 0
