"""What Coq has checked. `formal/check --write` writes one record for each part of formal/."""

from .._claims.statement import Statement, Status
from . import li, zhang
from .check import MachineCheck, fingerprint

_RECORD = {**li.RECORD, **zhang.RECORD}


def machine_checks(claim: Statement) -> tuple[MachineCheck, ...]:
    """The checks of exactly this claim: none if it has changed since they were compiled."""
    rows = _RECORD.get((claim.id, fingerprint(claim)), ())
    return tuple(MachineCheck(Status(status), *rest) for status, *rest in rows)


def summary(claim: Statement) -> str:
    """The checks of a claim in a few words, for a table; empty if there are none."""
    checks = machine_checks(claim)
    ranges = [check.where for check in checks if check.status == Status.PROVED]
    words = []
    if ranges:
        words.append("proved by range" if all(ranges) else "proved")
    if any(check.status == Status.REFUTED for check in checks):
        words.append("refuted")
    return "; ".join(words)
