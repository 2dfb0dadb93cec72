"""What Coq has checked. `formal/check --write` writes one record for each part of formal/."""

from .._claims.statement import Statement, Status
from . import li, zhang
from .check import MachineCheck, fingerprint

_RECORD = {**li.RECORD, **zhang.RECORD}


def machine_checks(claim: Statement) -> tuple[MachineCheck, ...]:
    """The checks of exactly this claim: none if it has changed since they were compiled."""
    rows = _RECORD.get((claim.id, fingerprint(claim)), ())
    return tuple(MachineCheck(Status(status), *rest) for status, *rest in rows)
