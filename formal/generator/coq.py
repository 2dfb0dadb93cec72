"""Runs Coq, and refuses a proof that rests on anything but the listed axioms."""

import hashlib
import re
import subprocess
from pathlib import Path

from .part import ROOT, Part

# Commands that assume a statement, or that switch off one of Coq's own checks.
_FORBIDDEN = re.compile(
    r"\b(Admitted|admit|Admit|Axioms?|Parameters?|Conjectures?|bypass_check|Unset\s+\w+\s+Checking)\b"
)
_FLAGS = ("-Q", ".", "MTL")


class ProofError(Exception):
    """The proofs do not establish the statements."""


def refuse_assumptions(sources: list[Path]) -> None:
    """Raise if a file assumes something, even something that no statement needs."""
    for path in sources:
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if word := _FORBIDDEN.search(line):
                raise ProofError(f"{path}:{number}: {word[0]} is not allowed")


def remove_stale(folder: Path) -> None:
    """Delete each compiled file whose source has changed or is gone.

    `make` compares only dates, and a source that is moved back into place keeps an old one.
    """
    for compiled in folder.rglob("*.vo"):
        source, index = compiled.with_suffix(".v"), compiled.with_suffix(".glob")
        if source.exists() and index.exists():
            # Coq starts the index with the digest of the source that it has compiled.
            digest = hashlib.md5(source.read_bytes(), usedforsecurity=False).hexdigest()
            if index.read_text().startswith(f"DIGEST {digest}"):
                continue
        compiled.unlink()


def compile_proofs(parts: list[Part], jobs: int) -> None:
    """Compile whatever has changed of the definitions, the library and these parts."""
    folders = [ROOT, ROOT / "Base", *(part.folder for part in parts)]
    sources = [path for f in folders for path in sorted(f.glob("*.v")) if path.stem != "Checked"]
    refuse_assumptions(sources)
    remove_stale(ROOT)
    _run("coq_makefile", *_FLAGS, *(str(p.relative_to(ROOT)) for p in sources), "-o", "Makefile")
    _run("make", f"--jobs={jobs}")


def refuse_unlisted_axioms(part: Part) -> None:
    """Raise unless each statement of the part has a proof from the axioms of axioms.txt."""
    output = _run("coqc", *_FLAGS, f"{part.name}/Checked.v")
    # Each assumption starts a line. Its type is indented where it runs over.
    _, heading, listed = output.partition("Axioms:\n")
    if not heading:
        raise ProofError(f"Coq did not list the axioms of {part.name}:\n{output}")
    used = set(re.findall(r"^\S+", listed, re.MULTILINE))
    allowed = set((ROOT / "axioms.txt").read_text().splitlines())
    if unlisted := sorted(used - allowed):
        raise ProofError(f"{part.name} uses axioms outside axioms.txt: {', '.join(unlisted)}")


def _run(*command: str) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ProofError(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout
