"""The committed statements and records are those of today's catalogue. No test here needs Coq."""

import pytest

from formal.generator.part import parts


@pytest.mark.parametrize("part", parts(), ids=lambda part: part.name)
def test_the_generated_files_are_up_to_date(part):
    assert part.outdated() == [], "run formal/check --write"


@pytest.mark.parametrize("part", parts(), ids=lambda part: part.name)
def test_each_claim_reports_its_statements(part):
    for claim in {statement.claim for statement in part.statements}:
        stated = [statement.check for statement in part.statements if statement.claim is claim]
        assert list(claim.machine_checked) == stated
