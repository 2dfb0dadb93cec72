"""A folder of formal/ with an entries.py, and the files that are generated for it."""

import dataclasses
import functools
import importlib
import itertools
import json
from pathlib import Path

import bounds
from bounds.internal import fingerprint

from .statements import Statement, statements

ROOT = Path(__file__).resolve().parent.parent
_GENERATED = ("Statements", "Samples", "Checked")
_NOTICE = "Written by formal/check --write from the catalogue. Do not edit."


@dataclasses.dataclass(frozen=True)
class Part:
    """The claims of one paper, with their repairs."""

    name: str

    @functools.cached_property
    def statements(self) -> list[Statement]:
        entries = importlib.import_module(f"formal.{self.name}.entries").ENTRIES
        return [statement for entry in entries for statement in statements(entry)]

    @property
    def folder(self) -> Path:
        return ROOT / self.name

    @property
    def record_path(self) -> Path:
        return Path(bounds.__file__).parent / "_checked" / f"{self.name.lower()}.py"

    def outdated(self) -> list[Path]:
        """The committed files that are not what the catalogue gives today."""
        expected = {
            self.folder / "Statements.v": self.statements_file(),
            self.record_path: self.record_file(),
        }
        return [path for path, text in expected.items() if not has_text(path, text)]

    def statements_file(self) -> str:
        """Statements.v: what is to be proved. It sees the definitions, and no proof."""
        blocks = [
            f"(** {_NOTICE} *)\nFrom Coq Require Import List.\n"
            "From MTL Require Import Definitions.\nImport ListNotations."
        ]
        for claim, group in itertools.groupby(self.statements, lambda s: s.claim):
            blocks.append(f"(** * {claim.id} *)")
            blocks += [f"Definition {s.check.theorem} : Prop :=\n  {s.proposition}." for s in group]
        return "\n\n".join(blocks) + "\n"

    def samples_file(self) -> str:
        """Samples.v: the hypotheses can be met, and the right sides agree with `evaluate`."""
        goals = dict.fromkeys(goal for statement in self.statements for goal in statement.goals)
        imports = f"From MTL Require Import {self.name}.Examples Base.Evaluate Definitions."
        named = {f"sample{count}": goal for count, goal in enumerate(goals, 1)}
        blocks = [
            f"(** {_NOTICE} *)\n{imports}",
            *(f"Lemma {name} : {goal}" for name, goal in named.items()),
            f"Definition samples := ({', '.join(named)}).",
        ]
        return "\n\n".join(blocks) + "\n"

    def checked_file(self) -> str:
        """Checked.v: each statement has a proof, and it and the samples use these axioms."""
        modules = sorted(p.stem for p in self.folder.glob("*.v") if p.stem not in _GENERATED)
        names = [statement.check.theorem for statement in self.statements]
        pairs = ",\n".join(
            f"  ({name}_holds : MTL.{self.name}.Statements.{name})" for name in names
        )
        lines = [
            f"(** {_NOTICE} *)",
            *(f"From MTL Require {self.name}.{module}." for module in (*modules, "Samples")),
            # The imports end with the module, so that the axioms are printed by their full names.
            "Module Proofs.",
            *(f"Import {self.name}.{module}." for module in modules),
            f"Definition everything := (\n{pairs},\n  MTL.{self.name}.Samples.samples).",
            "End Proofs.",
            "Print Assumptions Proofs.everything.",
        ]
        return "\n".join(lines) + "\n"

    def record_file(self) -> str:
        """The module from which `Claim.machine_checked` reads."""
        rows: dict[tuple[str, str], list[str]] = {}
        for statement in self.statements:
            key = (statement.claim.id, fingerprint(statement.claim))
            rows.setdefault(key, []).append(_literal(dataclasses.astuple(statement.check)))
        lines = [
            f'"""{_NOTICE}"""',
            "",
            "# ruff: noqa: E501, RUF100",
            "# fmt: off",
            "RECORD: dict[tuple[str, str], list[tuple[str, str, str, str]]] = {",
        ]
        for key, checks in rows.items():
            lines += [f"    {_literal(key)}: [", *(f"        {row}," for row in checks), "    ],"]
        return "\n".join([*lines, "}"]) + "\n"


def parts() -> list[Part]:
    return [Part(path.parent.name) for path in sorted(ROOT.glob("[A-Z]*/entries.py"))]


def has_text(path: Path, text: str) -> bool:
    return path.exists() and path.read_text() == text


def _literal(texts: tuple[str, ...]) -> str:
    return f"({', '.join(map(json.dumps, texts))})"
