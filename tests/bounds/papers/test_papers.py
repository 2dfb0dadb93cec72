"""What every paper of the catalogue must satisfy. test_statuses.py checks each claim."""

import json
import runpy
from pathlib import Path

import pytest

import bounds
import studies
from bounds._claims.variables import CLASS_SCOPE
from bounds.internal import PAPERS, examples_of, paper_of
from studies._audit.cases import stored_examples

DOCS = Path(__file__).parents[3] / "docs"
pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")
each_paper = pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)


@each_paper
def test_its_claims_are_listed_once_and_cite_it(paper):
    listed = [entry.id for entry in studies.formula().claims if paper_of(entry.id) is paper]
    assert listed == [claim.id for claim in paper.claims] != []
    for claim in map(bounds.get, listed):
        assert claim.source == f"{paper.citation.short}, {claim.label}"
        assert claim.bibtex().startswith(f"@{paper.citation.kind}{{{paper.key},")
        assert paper.citation.fields["title"] in claim.bibtex()


@each_paper
def test_its_formulas_use_only_symbols_of_their_scope(paper):
    for claim in (bounds.get(stated.id) for stated in paper.claims):
        for case in getattr(claim, "cases", ()):
            assert case._names(with_condition=True) <= {v.name for v in claim._scope}, claim.id


@each_paper
def test_its_examples_are_stored(paper):
    named = {name for claim in paper.claims for _, name in examples_of(claim)}
    assert named <= stored_examples().keys()


@each_paper
def test_its_bounds_on_the_erc_reach_the_curve_in_its_normalisation(paper):
    for bound in (bounds.get(stated.id) for stated in paper.claims):
        M = {"erc_s": 1, "erc_sr": 2}.get(getattr(bound, "quantity", None))
        if M and not bound._special_case:
            assert bound.normalisation == "2/n"
            assert set(CLASS_SCOPE) <= set(bound._scope)
            assert bound in bounds.erc_bounds(M=M) or set(bound.variables) - set(CLASS_SCOPE)


def test_no_two_examples_share_an_id():
    files = [file for p in PAPERS.values() if p.examples for file in p.examples.glob("*.json")]
    sections = [section for file in files for section in json.loads(file.read_bytes()).values()]
    assert sum(len(s) for s in sections if isinstance(s, list)) == len(stored_examples())


def test_the_pages_of_the_catalogue_are_current():
    pages = runpy.run_path(str(DOCS / "make_catalogue.py"))["pages"]()
    files = [DOCS / "catalogue.md", *DOCS.glob("catalogue/*.md")]
    written = {file.relative_to(DOCS).as_posix(): file.read_text("utf-8") for file in files}
    assert written == pages, "run python docs/make_catalogue.py"
