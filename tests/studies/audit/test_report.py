import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

import mtl_models
import studies

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 3))
REAL = X[:, 0] + RNG.normal(size=600) / 2
Y = (REAL > 0).astype(int)
GUESS = (X[:, 0] > 0).astype(int)
EVEN = np.arange(600) % 3
UNEVEN = np.digitize(np.arange(600), [40, 200])
GROUPS = np.arange(600) // 4
WIDE = np.column_stack([Y, REAL > 0.5, REAL > -0.5]).astype(float)
SPARSE = np.where(np.arange(600)[:, None] % 4 == np.arange(4) // 2 * 2, Y[:, None], np.nan)
ALL = {"per_task": True, "against": "constant"}
RANGE = {"y_range": (-4, 4)}


def predictions(y, guess, **options):
    return studies.certify_predictions(y, guess, per_task=True, against=guess[::-1], **options)


def trained(y, model, ids=EVEN, **options):
    return studies.certify(
        studies.Tasks(X, y, ids, independent_rows=True), model, draws=0, **options
    )


REPORTS = {
    "binomial": lambda: predictions(Y, GUESS, tasks=EVEN, choices=3),
    "mixed": lambda: predictions(Y[:590], GUESS[:590], tasks=EVEN[:590]),
    "bet": lambda: predictions(Y, GUESS, tasks=UNEVEN),
    "groups": lambda: predictions(Y, GUESS, tasks=EVEN, groups=GROUPS, risk="balanced-error"),
    "auc": lambda: predictions(Y, X[:, 0], tasks=UNEVEN, risk="auc"),
    "auc in groups": lambda: predictions(Y, X[:, 0], groups=GROUPS, risk="auc"),
    "shared": lambda: predictions(WIDE, np.tile(GUESS, (3, 1)).T),
    "dealt": lambda: predictions(SPARSE, np.tile(GUESS, (4, 1)).T),
    "mse": lambda: predictions(REAL, X[:, 0], tasks=UNEVEN, **RANGE),
    "kernel": lambda: trained(Y, mtl_models.MultiTaskSVC(), grid={"C": [1, 2]}),
    "linear": lambda: trained(Y, mtl_models.LinearMultiTaskClassifier()),
    "ridge": lambda: trained(REAL, mtl_models.LinearMultiTaskRegressor(), **RANGE),
    "picks": lambda: trained(Y, LogisticRegression(), protocol="pick-to-learn", per_task=True),
    "progressive": lambda: trained(REAL, Ridge(), protocol="progressive", **ALL, **RANGE),
    "new task": lambda: trained(
        REAL, mtl_models.LinearMultiTaskRegressor(), np.arange(600) % 12, new_tasks=0.5, **RANGE
    ),
}


@cache
def text_of(name):
    return REPORTS[name]().to_json()


@pytest.fixture
def audit(tmp_path):
    def of(document):
        (tmp_path / "report.json").write_text(json.dumps(document))
        return studies.audit_report(tmp_path / "report.json")

    return of


@pytest.mark.parametrize("name", REPORTS)
def test_an_honest_report_holds_and_each_bound_is_recomputed(audit, name):
    document = json.loads(text_of(name))
    audited = audit(document)
    assert [(one.name, one.faults) for one in audited.bounds if one.faults] == []
    assert audited.holds
    assert len(audited.bounds) == len(document["certificates"]) + len(document["derivations"])
    for one in audited.bounds:
        is_binned = any("binned" in what for what in one.checked)
        assert one.recomputed == pytest.approx(one.stated, rel=0.1 if is_binned else 1e-8)


@pytest.mark.parametrize("name", REPORTS)
def test_every_bound_fails_if_it_is_made_a_little_stronger(audit, name):
    document = json.loads(text_of(name))
    claims = [*document["certificates"], *document["per_task"], *document["per_class"]]
    for claim in filter(None, [*claims, document["new_task"]]):
        claim["bound"] *= 0.9999
    if document["gain"]:
        document["gain"]["lower"] += 1e-4
        document["gain"]["upper"] -= 1e-4
    assert all(one.faults for one in audit(document).bounds)


def lower_the_bet(document):
    certificate = document["certificates"][0]
    u = certificate["bound"] * 0.97
    certificate.update(bound=u, terms={"empirical": u})
    certificate["inputs"]["u"] = u


def first(**changes):
    return lambda document: document["certificates"][0].update(changes)


def inputs(**changes):
    return lambda document: document["certificates"][0]["inputs"].update(changes)


def strata(*texts):
    return lambda document: document["certificates"][0]["tally"].update(strata=texts)


@pytest.mark.parametrize(
    ("name", "edit", "fault"),
    [
        ("bet", lower_the_bet, "capital on the tally"),
        ("mse", lower_the_bet, "capital on the binned losses"),
        ("auc", lower_the_bet, "capital on the binned losses"),
        ("binomial", inputs(G=1), "its share is"),
        ("binomial", inputs(delta="nan"), "cannot be used"),
        ("binomial", first(formula="li2014.theorem7"), "not a proved bound"),
        ("binomial", first(tally=None), "tally is missing"),
        ("binomial", strata("1 0:600"), "was measured"),
        ("binomial", strata("1 0:5000 1:1000"), "rows were scored"),
        ("binomial", strata("1/2 0:500 1:100"), "do not sum to 1"),
        ("binomial", strata("words"), "cannot be used"),
        ("binomial", lambda d: d.update(choices=6), "its share is"),
        ("binomial", lambda d: d.update(delta=0.01), "shares of delta sum"),
        ("binomial", lambda d: d.update(derivations=[]), "derivation is missing"),
        ("binomial", lambda d: d["derivations"][0]["inputs"].update(G=3), "its share is"),
        (
            "binomial",
            lambda d: d["certificates"][0]["delta_splits"][1].update(share=0.02),
            "leaves",
        ),
        ("kernel", inputs(n_eff=1e6), "sizes allow"),
        ("kernel", inputs(R_emp=0), "was measured"),
        ("progressive", inputs(R_emp=0), "was measured"),
    ],
)
def test_evidence_that_does_not_support_the_bound_is_named(audit, name, edit, fault):
    document = json.loads(text_of(name))
    edit(document)
    audited = audit(document)
    assert not audited.holds
    assert fault in " ".join(audited._notes())


def test_an_edited_bound_does_not_load_and_the_command_exits_1(run, tmp_path):
    path = tmp_path / "report.json"
    path.write_text(text_of("binomial"))
    assert run("audit", str(path), "--out", str(tmp_path / "out")).exit_code == 0
    assert studies.load_result(tmp_path / "out" / "audit.json").holds
    for key in ("certificates", "per_task", "per_class"):
        document = json.loads(text_of("binomial"))
        document[key][0]["bound"] = 0.02
        path.write_text(json.dumps(document))
        with pytest.raises(studies.InputError, match="changed or damaged"):
            studies.load_result(path)
        outcome = run("audit", str(path))
        assert outcome.exit_code == 1
        assert "it states 0.02" in outcome.stdout
    for other in ("out/audit.json", "missing.json"):
        assert run("audit", str(tmp_path / other)).exit_code == 2


def test_a_report_of_an_earlier_release_is_audited(audit):
    stored = Path(__file__).parents[2] / "release" / "stored" / "certify.json"
    document = json.loads(stored.read_text())
    assert [one.verdict for one in audit(document).bounds] == ["holds"] * 5
    document["certificates"][-1]["inputs"]["G"] = 1
    assert not audit(document).holds


def test_no_single_loss_of_a_regression_is_stored():
    [certificate] = json.loads(text_of("mse"))["certificates"]
    pairs = [pair for text in certificate["tally"]["strata"] for pair in text.split()[1:]]
    assert min(float(pair.split(":")[1]) for pair in pairs) >= 5


def test_a_report_names_its_file_and_the_rows_that_it_scored(run, tmp_path):
    path = tmp_path / "data.csv"
    frame = pd.DataFrame({"x": X[:, 0], "label": Y}).astype({"label": "Int64"})
    frame.loc[[2, 4], "label"] = None
    frame.to_csv(path, index=False)
    tasks = studies.load_tasks(path, skip_unlabelled=True)
    result = studies.certify(tasks, LogisticRegression())
    file = {"name": "data.csv", "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    assert json.loads(result.to_json())["files"] == [file]
    assert result.libraries["numpy"] == np.__version__
    runs = [list(map(int, text.split("-"))) for text in result.scored_rows.split(",")]
    scored = frame.iloc[[row - 1 for ends in runs for row in range(ends[0], ends[-1] + 1)]]
    assert len(scored) == sum(result.holdout_sizes)
    wrong = result.model.predict(scored[["x"]]) != scored["label"]
    assert wrong.mean() == pytest.approx(result.holdout_error)

    options = ["--predictions", "x", "--risk", "auc", "--skip-unlabelled", "--json"]
    document = json.loads(run("certify", str(path), *options).stdout)
    assert (document["scored_rows"], document["files"]) == ("1-2,4,6-600", [file])


@pytest.mark.parametrize("given", ["", "certify.html"])
def test_another_part_of_a_report_leads_to_its_json_file(tmp_path, given):
    report = studies.certify_predictions(Y, GUESS)
    (tmp_path / "certify.html").write_text(report.to_html(), encoding="utf-8")
    (tmp_path / "certify.json").write_text(report.to_json(), encoding="utf-8")
    with pytest.raises(ValueError, match="JSON file") as refusal:
        studies.audit_report(tmp_path / given)
    assert studies.audit_report(str(refusal.value).partition("; give ")[2]).holds


def test_the_table_rounds_against_each_claim():
    audited = studies.audit_report(REPORTS["binomial"]())
    lines = audited.to_text(verbose=True).splitlines()
    assert "gain" in {bound.claim for bound in audited.bounds}
    for bound in audited.bounds:
        line = next(line for line in lines if line.strip().startswith(f"{bound.name}  "))
        shown = float(line.split()[-3])
        assert shown == pytest.approx(bound.stated, rel=1e-3)
        assert shown <= bound.stated if bound.claim == "gain" else shown >= bound.stated
