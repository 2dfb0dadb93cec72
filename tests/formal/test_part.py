"""The committed statements and records are those of today's catalogue. No test here needs Coq."""

import dataclasses

import pytest

import bounds
from formal.generator.part import Part, parts
from formal.generator.statements import EntryError


@pytest.mark.parametrize("part", parts(), ids=lambda part: part.name)
def test_the_generated_files_are_up_to_date(part):
    assert part.outdated() == [], "run formal/check --write"


@pytest.mark.parametrize("part", parts(), ids=lambda part: part.name)
def test_each_claim_reports_its_statements(part):
    for claim in {statement.claim for statement in part.statements}:
        stated = [statement.check for statement in part.statements if statement.claim is claim]
        assert list(claim.machine_checked) == stated


def changed_theorem10(**changes):
    bound = bounds.get("li2014.theorem10")
    return dataclasses.replace(bound, cases=(dataclasses.replace(bound.cases[0], **changes),))


@pytest.mark.parametrize(
    "changes",
    [
        {"formula": "1.99/(T*sqrt(N)) * sqrt(tau*R*T^(2/s_star))"},
        {"formula": "2/(T*sqrt(N)) * sqrt(tau*R*T^(1/s_star))"},
        {"definitions": (("rho", "log(T)"), ("tau", "dual(max(s, dual(rho)))"))},
        {"regions": (bounds.Region("refuted", "s == 1"), bounds.Region("proved"))},
    ],
    ids=["constant", "exponent", "abbreviation", "range"],
)
def test_a_changed_formula_is_unchecked_and_outdates_both_files(changes, monkeypatch):
    assert changed_theorem10().machine_checked
    changed = changed_theorem10(**changes)
    assert changed.machine_checked == ()

    get = bounds.get
    monkeypatch.setattr(bounds, "get", lambda id: changed if id == changed.id else get(id))
    assert [path.name for path in Part("Li").outdated()] == ["Statements.v", "li.py"]


def test_a_changed_statement_without_a_formula_must_be_read_again(monkeypatch):
    changed = dataclasses.replace(bounds.get("li2014.lemma2"), statement="1 = 2")
    assert changed.machine_checked == ()

    get = bounds.get
    monkeypatch.setattr(bounds, "get", lambda id: changed if id == changed.id else get(id))
    with pytest.raises(EntryError, match=r"li2014\.lemma2 has changed"):
        Part("Li").outdated()


def test_nothing_else_claims_to_be_checked():
    stated = {statement.claim.id for part in parts() for statement in part.statements}
    assert {claim.id for claim in bounds.catalog() if claim.machine_checked} == stated
    assert bounds.get("li2014.theorem13").normalised("1/n").machine_checked == ()
    assert bounds.define("2*sqrt(R/N)").machine_checked == ()


@pytest.mark.parametrize(
    "id", ["li2014.theorem10", "li2014.corollary1", "zhang2015.theorem7", "zhang2015.remark10"]
)
def test_what_the_readme_calls_false_or_repaired_is_checked(id):
    claim = bounds.get(id)
    assert "refuted" in {check.status for check in claim.machine_checked}
    if claim.corrected:
        assert {check.status for check in claim.corrected.machine_checked} == {"proved"}


def test_a_statement_that_leaves_out_an_infinite_bound_says_so():
    bound = bounds.get("li2014.theorem13")
    assert bound.evaluate(T=3, N=2, M=2, R=1, s=1, r=2) == float("inf")
    (check,) = bound.machine_checked
    assert "only where the bound is finite" in check.restriction
