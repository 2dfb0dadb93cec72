"""Write the table of what goes with what in certificates.md: ``python docs/make_coverage.py``."""

import re
from collections.abc import Sequence
from pathlib import Path

from studies._certify import protocols, tuners
from studies._certify.coverage import OF_ROWS_AND_RISK, Feature, Step
from studies._certify.proofs import family

PAGE = Path(__file__).with_name("certificates.md")
_TABLE = re.compile(r"(<!-- Written by docs/make_coverage.py -->\n).*?(<!-- End)", re.DOTALL)
# These turn out while the rows are split, after the protocol and the tuner were accepted.
_OF_FAMILIES_ONLY = {Feature.OMITTED_TASKS, Feature.LEARNED_MEDIANS}


def _cell(feature: Feature, steps: Sequence[Step]) -> str:
    names = [f"`{step.name}`" for step in steps if feature in step.covers]
    others = [f"`{step.name}`" for step in steps if feature not in step.covers]
    if not others:
        return "all"
    if len(others) < len(names):
        return f"all but {', '.join(others)}"
    return ", ".join(names)


def table() -> str:
    """A row for each feature, with the steps that cover it."""
    every_protocol = [protocols.named(name) for name in protocols.NAMES]
    every_tuner = [tuners.named(name) for name in tuners.NAMES]
    lines = ["| Case | `--protocol` | `--tune` | `--methods` |", "|---|---|---|---|"]
    for feature in Feature:
        protocol_cell = tuner_cell = family_cell = ""
        if feature not in _OF_FAMILIES_ONLY:
            protocol_cell = _cell(feature, every_protocol)
            tuner_cell = _cell(feature, every_tuner)
        if feature in OF_ROWS_AND_RISK:
            family_cell = _cell(feature, family.every())
        lines.append(f"| {feature} | {protocol_cell} | {tuner_cell} | {family_cell} |")
    return "\n".join(lines)


def page() -> str:
    """The text of the page, with a current table."""
    text = PAGE.read_text(encoding="utf-8")
    return _TABLE.sub(lambda match: f"{match[1]}\n{table()}\n\n{match[2]}", text)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
