"""The stored examples, and the record of recomputing one.

A stored number is only ever compared with. None is reported.
"""

import json
import math
from dataclasses import dataclass
from typing import Any

from bounds.internal import PAPERS

StoredExample = dict[str, Any]
STORED_PRECISION = 1e-9  # stored values have ten decimals


@dataclass(frozen=True, kw_only=True)
class Replay:
    """One example, recomputed.

    Attributes
    ----------
    example : str
        Its id, as the catalogue names it.
    kind : {"counterexample", "sharpness", "misuse"}
        A misuse feeds a true statement a constant that it does not allow.
    description : str
    quantity : str
        What the two values are values of.
    true_value : float or None
        From the estimators and solvers. None if there is no such example.
    printed_value : float or None
        What the statement gives there, if it gives a number.
    reproduced : bool
        Whether both agree with the stored ones, and stand to each other as the example says.
    arithmetic : {"exact", "ball", "float64"}
        In which it was decided how they stand: rational numbers, rigorous enclosures, or floats.
    """

    example: str
    kind: str
    description: str
    quantity: str
    true_value: float | None
    printed_value: float | None
    reproduced: bool
    arithmetic: str = "float64"


def stored_examples() -> dict[str, StoredExample]:
    """The examples of every paper by id: the items of each list in its JSON files."""
    files = (file for p in PAPERS.values() if p.examples for file in p.examples.glob("*.json"))
    sections = (section for file in files for section in json.loads(file.read_bytes()).values())
    return {case["id"]: case for cases in sections if isinstance(cases, list) for case in cases}


def agrees(value: float, stored: float | str, *, within: float = STORED_PRECISION) -> bool:
    return math.isclose(value, float(stored), rel_tol=0, abs_tol=within)
