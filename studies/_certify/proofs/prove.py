"""One account of delta: every claim of a report, and every family that applies, gets a share of it.

The shares follow from what was asked for, the kind of model and the sizes, before any label or
feature is seen. So all claims hold at once, and the least certificate is a certificate too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from ..._core.errors import InputError
from ..._core.progress import progress
from ..records import NOT_ASKED, Certificate, MarginPoint, Skipped
from . import families
from .budget import Budget
from .claims import claim_weights
from .evidence import Evidence, Setting

_HOLDOUT, _HOLDOUT_WEIGHT = "holdout", 0.8  # of the mean risk's share: it is nearly always least


class Family(Protocol):
    """A way to certify: a module of `families`."""

    name: str

    def why_not(self, setting: Setting) -> str | None:
        """Why the family does not apply, or None if it does."""

    def certify(
        self, evidence: Evidence, budget: Budget
    ) -> Sequence[Certificate | Skipped | MarginPoint]:
        """Certificates that all hold at once, except with the probability ``budget.share``."""


@dataclass(frozen=True)
class Account:
    """The certificates of one model, each share of delta, and the further claims' budgets."""

    certificates: tuple[Certificate, ...]
    skipped: tuple[Skipped, ...]
    shares: dict[str, float]
    along_s: tuple[MarginPoint, ...]
    claims: dict[str, Budget]

    @property
    def best(self) -> float:
        return min((one.bound for one in self.certificates), default=float("inf"))


def family(name: str) -> Family:
    return import_module(f"{families.__name__}.{name.replace('-', '_')}")


def check_methods(methods: str | Iterable[str] | None) -> tuple[str, ...]:
    """The families that the user asks for; all for None."""
    known = families.NAMES
    if methods is None:
        return known
    names = [
        name.strip().lower()
        for name in (methods.split(",") if isinstance(methods, str) else methods)
    ]
    if not names or not set(names) <= set(known):
        raise InputError(f"methods must be among {', '.join(known)}; not {', '.join(names)!r}")
    return tuple(name for name in known if name in names)


def _family_weights(applying: Sequence[str], *, others_might: bool) -> dict[str, float]:
    """The hold-out's fixed weight, and equal parts of the rest.

    Where tuning could have led to a model to which others apply, their part stays spent.
    """
    others = [name for name in applying if name != _HOLDOUT]
    if _HOLDOUT not in applying:
        return {name: 1 / len(others) for name in others}
    others = others or ["unspent"] * others_might
    rest = {name: (1 - _HOLDOUT_WEIGHT) / len(others) for name in others}
    return rest | {_HOLDOUT: _HOLDOUT_WEIGHT if others else 1.0}


def run_families(
    evidence: Evidence,
    *,
    delta: float,
    models: int,
    methods: Sequence[str],
    tuned: int = 1,
    description: str | None = "Certificates",
) -> Account:
    """Every certificate of one of `models` models, at the total level `delta`.

    The model may be the best of `tuned` on its training rows, which only their families pay for.
    """
    claims, own, setting = claim_weights(evidence), evidence.protocol, evidence.setting
    reasons = {
        name: family(name).why_not(setting) if name in methods else NOT_ASKED
        for name in (families.NAMES if own is None else ())
    }
    applying = [name for name, reason in reasons.items() if reason is None]
    if own is not None:
        weights = {own.method: 1.0}
    elif applying:
        might = tuned > 1 and len(methods) > 1 and not setting.holdout_only
        weights = _family_weights(applying, others_might=might)
    else:
        listed = "; ".join(f"{name}: {reasons[name]}" for name in methods)
        raise InputError(f"none of the certificates asked for applies ({listed})")
    weights |= claims
    shares = {name: Budget(delta).split("families", weights, name) for name in weights}
    budgets = {name: share.split("models", models) for name, share in shares.items()}
    found: list[Certificate | Skipped | MarginPoint] = []
    if own is not None:
        found.append(own.mean(budgets[own.method]))
    with progress(description, len(applying)) as advance:
        for name, reason in reasons.items():
            if reason is None:
                budget = budgets[name].split("tuned settings", 1 if name == _HOLDOUT else tuned)
                found += family(name).certify(evidence, budget)
                advance()
            else:
                found.append(Skipped(name, reason))
    return Account(
        tuple(one for one in found if isinstance(one, Certificate)),
        tuple(one for one in found if isinstance(one, Skipped)),
        {name: budget.share for name, budget in shares.items()},
        tuple(one for one in found if isinstance(one, MarginPoint)),
        {name: budgets[name] for name in claims},
    )
