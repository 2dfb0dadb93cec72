"""The command formal/check."""

import argparse
import shutil
import sys

from . import coq
from .part import Part, has_text, parts
from .statements import EntryError

_INSTALL = "apt-get install --no-install-recommends make coq libcoq-coquelicot libcoq-interval"


def main() -> int:
    known = [part.name for part in parts()]
    parser = argparse.ArgumentParser(description="Check the catalogue's statements in Coq.")
    parser.add_argument("--only", choices=known, help="check one part")
    parser.add_argument("--jobs", type=int, default=2, help="files to compile at once (2)")
    parser.add_argument(
        "--write",
        action="store_true",
        help="write the statements anew and, if they are all proved, the record",
    )
    options = parser.parse_args()
    if not shutil.which("coqc"):
        parser.error(f"Coq is not installed. On Debian: {_INSTALL}")

    chosen = [Part(options.only)] if options.only else parts()
    try:
        _check(chosen, write=options.write, jobs=options.jobs)
    except (EntryError, NotImplementedError, coq.ProofError) as error:
        print(f"FAILED: {error}", file=sys.stderr)
        return 1
    for part in chosen:
        claims = {statement.claim.id for statement in part.statements}
        print(f"{part.name}: {len(part.statements)} statements of {len(claims)} claims are checked")
    return 0


def _check(chosen: list[Part], *, write: bool, jobs: int) -> None:
    for part in chosen:
        if not write and (outdated := part.outdated()):
            raise EntryError(f"{outdated[0]} has drifted from the catalogue; run with --write")
        generated = {
            "Statements.v": part.statements_file(),
            "Samples.v": part.samples_file(),
            "Checked.v": part.checked_file(),
        }
        for name, text in generated.items():
            # A file that keeps its date is not compiled again.
            if not has_text(part.folder / name, text):
                (part.folder / name).write_text(text)

    coq.compile_proofs(chosen, jobs)
    for part in chosen:
        coq.refuse_unlisted_axioms(part)
        if write:
            part.record_path.write_text(part.record_file())
