"""One fact that Coq has checked, and the fingerprint that ties it to a claim."""

import dataclasses
import hashlib
import json

from .._claims.inequality import Inequality
from .._claims.statement import Statement, Status


@dataclasses.dataclass(frozen=True)
class MachineCheck:
    """What the proof assistant Coq has checked of a claim, on one range or at one point.

    Attributes
    ----------
    status : Status
        Proved or refuted.
    where : str
        The range that is proved, or the point of the counterexample. Empty for the whole range.
    restriction : str
        What the checked statement assumes beyond the claim, such as equal task sizes.
    theorem : str
        The name of the statement in the Coq development.
    """

    status: Status
    where: str
    restriction: str
    theorem: str

    def __str__(self) -> str:
        text = str(self.status)
        if self.where:
            preposition = "for" if self.status == Status.PROVED else "at"
            text += f" {preposition} {self.where}"
        if self.restriction:
            text += f" ({self.restriction})"
        return text


def fingerprint(claim: Statement) -> str:
    """A hash of all that a claim asserts. Its title and its note do not count."""
    asserted: list[object] = [claim.id, claim.status, claim.assumptions, claim.counterexamples]
    asserted += [(v.name, v.low, v.high, v.ends, v.whole) for v in claim._scope]
    if isinstance(claim, Inequality):
        asserted += [claim.quantity, claim.model, claim.normalisation]
        asserted += [dataclasses.astuple(case) for case in claim.cases]
    else:
        asserted.append(claim.statement)
    return hashlib.sha256(json.dumps(asserted).encode()).hexdigest()[:16]
