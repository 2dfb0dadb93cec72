import copy
import dataclasses
import json
import math

import pytest

import bounds
import mtl_models
import rademacher
import studies
from bounds.internal import paper_of
from studies._audit import complexity
from studies._audit.cases import stored_examples
from studies._audit.stability import StoredStabilityCase

STORED = stored_examples()


@pytest.fixture(scope="module")
def audited():
    return {claim.id: claim for claim in studies.audit().claims}


def test_every_stored_example_is_replayed_and_reproduces(audited):
    rows = [row for claim in audited.values() for row in claim.examples]
    li = json.loads((paper_of("li2014.lemma1").examples / "examples.json").read_bytes())
    for_tests = {case["id"] for case in li["exact_values"]}
    assert {row.example for row in rows} == STORED.keys() - for_tests
    assert [row for row in rows if not row.reproduced] == []


def test_every_refuted_claim_has_a_counterexample_that_is_replayed(audited):
    refuted = [claim.id for claim in bounds.catalog() if claim.status == "refuted"]
    assert {"li2014.theorem10", "zhang2015.theorem7", "zhang2015.remark10"} <= {*refuted}
    for name in refuted:
        assert any(r.kind == "counterexample" and r.reproduced for r in audited[name].examples)


@pytest.mark.parametrize(
    ("claim", "example", "true", "printed"),
    [
        ("li2014.theorem10", "thm10", (2 + math.sqrt(2)) / 4, math.sqrt(math.log(2))),
        ("li2014.corollary1", "cor1_branch2", 1 + math.sqrt(0.5), math.sqrt(2)),
        ("li2014.corollary1", "cor1_branch2_T1", 2, 2 * math.sqrt(math.log(2))),
        ("zhang2015.theorem7", "thm7_intercept", 0.2, 0.05),
        ("zhang2015.remark10", "remark10_unique_n200", 198 / 200, 2 / 200),
    ],
)
def test_values_match_their_closed_forms(audited, claim, example, true, printed):
    row = next(row for row in audited[claim].examples if row.example == example)
    assert (row.true_value, row.printed_value) == pytest.approx((true, printed), abs=1e-5)


@pytest.mark.parametrize(
    ("claim", "example", "key"),
    [
        ("theorem10", "thm10", "erc"),
        ("theorem10", "thm10", "printed_bound"),
        ("lemma1", "lemma1", "true_value"),
        ("lemma3", "lemma3_exponent", "printed_value"),
        ("lemma3", "lemma3_second_form", "repaired_value"),
        ("theorem4", "thm4_bias", "printed_bound"),
        ("theorem7", "thm2_thm7", "printed_bound_thm7"),
        ("proposition2", "prop2_branch3", "correct_objective"),
        ("algorithm1", "alg1_tie", "optimal_J"),
    ],
)
def test_a_stored_number_is_compared_with_and_never_reported(claim, example, key):
    right, wrong = (
        list(complexity.replay(bounds.get(f"li2014.{claim}"), case, "counterexample"))
        for case in (STORED[example], STORED[example] | {key: STORED[example][key] + 1e-5})
    )
    assert not all(row.reproduced for row in wrong)
    assert [dataclasses.replace(row, reproduced=True) for row in wrong] == right


def test_a_stored_change_of_loss_is_compared_with_and_never_reported():
    case = copy.deepcopy(STORED["thm7_intercept"])
    case["expected"]["keep_n0"]["measured"] += 1e-4
    keep, refit = StoredStabilityCase(case).replay(
        bounds.get("zhang2015.theorem7"), "counterexample"
    )
    assert keep.true_value == pytest.approx(0.2)
    assert (keep.reproduced, refit.reproduced) == (False, True)


def test_an_example_that_breaks_nothing_is_no_counterexample():
    rows = StoredStabilityCase(STORED["thm5_sharp"]).replay(
        bounds.get("zhang2015.theorem5"), "counterexample"
    )
    assert not any(row.reproduced for row in rows)


def test_a_wrong_estimator_does_not_reproduce(monkeypatch):
    model = mtl_models.LinearMultiTaskClassifier
    fit = model.fit
    monkeypatch.setattr(model, "fit", lambda *given, tasks, divisor: fit(*given, tasks=tasks))
    assert not studies.audit("zhang2015.theorem7").reproduced


def test_an_example_that_is_not_stored_does_not_reproduce(monkeypatch):
    claim = bounds.Claim(id="li2014.lemma9", label="", title="", counterexamples=("missing",))
    monkeypatch.setattr(bounds, "catalog", lambda: [claim])
    result = studies.audit()
    assert not result.reproduced
    assert result.plot().get_title()


def test_the_command(run_and_save):
    status, document, _ = run_and_save("audit", "li2014.theorem4", "zhang2015.remark9")
    assert status == 0
    assert [(c["id"], c["status"], c["reproduced"]) for c in document["claims"]] == [
        ("li2014.theorem4", "refuted", True),
        ("zhang2015.remark9", "proved", True),
    ]


def test_the_exit_status_tells_a_failure_from_bad_input(run, monkeypatch):
    exact = rademacher.exact_erc
    monkeypatch.setattr(rademacher, "exact_erc", lambda grams, **_: exact(grams, R=0.5))
    outcome = run("audit", "li2014.theorem10")
    assert outcome.exit_code == 1
    assert "NOT REPRODUCED: thm10" in outcome.stdout
    assert run("audit", "theorem10").exit_code == run("audit", "li2014.theorem8").exit_code == 2


def test_only_the_memoriser_is_a_counterexample_in_floats(audited):
    rows = [row for claim in audited.values() for row in claim.examples]
    in_floats = {r.example for r in rows if (r.kind, r.arithmetic) == ("counterexample", "float64")}
    assert in_floats == {"thm2_thm7"}
