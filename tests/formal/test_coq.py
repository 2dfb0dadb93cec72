"""What the check refuses in the sources and in Coq's list of axioms."""

import hashlib

import pytest

from formal.generator import coq
from formal.generator.part import ROOT, Part


@pytest.mark.parametrize(
    "line", ["Admitted.", "Proof. admit.", "Axiom a : False.", "Unset Guard Checking."]
)
def test_an_assumption_is_refused_with_its_line(line, tmp_path):
    source = tmp_path / "Proof.v"
    source.write_text(f"Lemma easy : False.\n{line}\n")
    with pytest.raises(coq.ProofError, match=r"Proof\.v:2: "):
        coq.refuse_assumptions([source])


def test_the_development_assumes_nothing():
    sources = list(ROOT.rglob("*.v"))
    assert sources
    coq.refuse_assumptions(sources)


def test_an_axiom_outside_the_list_is_named(monkeypatch):
    printed = (
        "Axioms:\nClassical_Prop.classic : forall P : Prop, P \\/ ~ P\nOurs.cheat\n  : False\n"
    )
    monkeypatch.setattr(coq, "_run", lambda *command: printed)
    with pytest.raises(coq.ProofError, match=r"axioms\.txt: Ours\.cheat$"):
        coq.refuse_unlisted_axioms(Part("Li"))


def test_only_a_file_compiled_from_todays_source_is_kept(tmp_path):
    compiled_from = b"Definition one := 1."
    for name in ("Same", "Changed", "Gone"):
        (tmp_path / f"{name}.glob").write_text(f"DIGEST {hashlib.md5(compiled_from).hexdigest()}")
        (tmp_path / f"{name}.vo").touch()
    (tmp_path / "Same.v").write_bytes(compiled_from)
    (tmp_path / "Changed.v").write_text("Definition one := 2.")
    coq.remove_stale(tmp_path)
    assert [path.name for path in tmp_path.glob("*.vo")] == ["Same.vo"]
