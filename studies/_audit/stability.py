"""The stability examples, measured by fitting the linear estimators with and without a point."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

import bounds
from bounds.internal import paper_of
from mtl_models.internal import penalty_of
from mtl_models.penalties import q_bracket

from .._linear.models import build_model
from .cases import Replay, StoredExample, agrees

_TOLERANCE = 1e-5  # the error allowed to a converged fit whose gap certifies none
_SUM_ROUNDING = 1e-12  # covers the rounding of a sum of a few losses near 1
_WIDEST_ERROR = 1e-3  # a vaguer fit confirms nothing
_SOLVED = ("squared_trace", "hinge")  # the model and the loss that `exact_fits` solves
_STORED_AS = {"keep": "keep_n0", "refit": "refit"}


class StoredStabilityCase:
    """One stored case. Each fit is made once, however many claims the case bears on."""

    def __init__(self, case: StoredExample) -> None:
        self.case = case
        weights = dict(case["params"])
        omega = weights.pop("Omega", None)
        self.model = build_model(
            case["model"], weights, case["loss"], classes=False, fit_intercept=False, omega=omega
        ).set_params(tol=1e-12)
        self.tasks, self.n0 = len(case["tasks"]), case["n0"]
        self.curvature = penalty_of(self.model).curvature(self.tasks)

    def _fit(self, removed: list[int] | None, divisor: int) -> Any:
        rows = [row for task in self.case["tasks"] for row in task for _ in range(row["count"])]
        kept = np.ones((self.tasks, self.n0), dtype=bool)
        if removed is not None:
            kept[np.arange(self.tasks), removed] = False
        X, y = (np.array([row[key] for row in rows], dtype=float)[kept.ravel()] for key in "xy")
        return clone(self.model).fit(X, y, tasks=np.nonzero(kept)[0], divisor=divisor)

    def _test_loss(self, model: Any) -> tuple[float, float]:
        """The loss summed over the test points, and how far the exact minimiser's can lie from it.

        Without strong convexity the gap gives no such radius, and `_TOLERANCE` stands in.
        """
        X, y = (np.array([row[key] for row in self.case["test_points"]]) for key in "xy")
        loss, predictions = model.loss, (model.coef_ * X).sum(axis=1)
        here = loss(predictions, y)
        if self.curvature is None:
            return float(here.sum()), _TOLERANCE if model.converged_ else math.inf
        reach = model.coef_error_ * np.linalg.norm(X, axis=1)
        # A convex loss falls on one side by no more than it rises on the other.
        rise = np.maximum(loss(predictions + reach, y), loss(predictions - reach, y)) - here
        return float(here.sum()), float(rise.sum()) + _SUM_ROUNDING

    @cached_property
    def changes(self) -> dict[str, tuple[float, float]]:
        """For each convention, the largest change of the loss over the removals, with its error."""
        full, error = self._test_loss(self._fit(None, self.n0))
        found = {}
        for convention, divisor in (("keep", self.n0), ("refit", self.n0 - 1)):
            removals = self.case.get("removals") or [self.case["remove"]]
            reduced = (self._test_loss(self._fit(removed, divisor)) for removed in removals)
            found[convention] = max((abs(loss - full), error + e) for loss, e in reduced)
        return found

    def _constants(self) -> dict[str, float]:
        case, sigma = self.case, self.case["sigma"]
        values = {name: value for name, value in case["params"].items() if name != "Omega"}
        values |= {"m": self.tasks, "n0": self.n0, "kappa": math.sqrt(case["kappa_sq"])}
        values |= {"sigma": sigma, "sigma_eval": sigma}
        if "Omega" in case["params"]:
            values["lambda1"] = np.linalg.eigvalsh(case["params"]["Omega"])[-1]
        if self.curvature is not None:
            values["Q"] = q_bracket(self.curvature)[1]
        return values

    def _mistaken_constant(self) -> dict[str, float]:
        """What a misuse puts in place of a valid constant."""
        rows = [row for task in self.case["tasks"] for row in task]
        match self.case["mistaken"]:
            case "kappa":
                return {"kappa": max(math.hypot(*row["x"]) for row in rows)}
            case "sigma":
                return {"sigma": 4 * max(abs(row["y"]) for row in rows)}
        signs = np.array(list(itertools.product([-1, 1], repeat=self.tasks)))
        return {"Q": ((signs @ self.curvature) * signs).sum(axis=1).max()}

    def _formula(self, claim: Any) -> Any:
        return bounds.get(self.case["formula"]) if "formula" in self.case else claim

    def _printed(self, claim: Any, kind: str) -> float | None:
        claim = self._formula(claim)
        if not isinstance(claim, bounds.Bound):
            return None
        mistaken = self._mistaken_constant() if kind == "misuse" else {}
        return claim.evaluate(**self._constants() | mistaken)

    def replay(self, claim: Any, kind: str) -> Iterator[Replay]:
        """The measured change against one claim: under keep, and for a printed one refit too."""
        printed, expected = self._printed(claim, kind), self.case["expected"]
        is_attained = kind == "sharpness" and not paper_of(claim.id).printed
        for convention in ["keep"] if is_attained else _STORED_AS:
            (change, error), stored = self.changes[convention], expected[_STORED_AS[convention]]
            if "measured" in stored:
                same = agrees(change, stored["measured"], within=error)
            else:
                same = change >= stored["max_measured_at_least"] - error
            if printed is None:
                as_said = expected["claimed_bound"] is None
            elif is_attained:
                as_said = agrees(printed, stored["valid_bound"]) and abs(change - printed) <= error
            else:
                exceeds = change - error > printed
                must = kind != "sharpness" or stored["exceeds_claimed"]
                as_said = agrees(printed, expected["claimed_bound"]) and exceeds == must
            arithmetic = "float64"
            if kind == "counterexample" and (self.case["model"], self.case["loss"]) == _SOLVED:
                from .exact_fits import breaks

                arithmetic = "exact"
                divisor = self.n0 if convention == "keep" else self.n0 - 1
                as_said = as_said and breaks(self._formula(claim), self.case, divisor)
            yield Replay(
                example=self.case["id"],
                kind=kind,
                description=self.case["claim"],
                quantity=f"change, {convention}",
                true_value=change,
                printed_value=printed,
                reproduced=bool(same and as_said and error <= _WIDEST_ERROR),
                arithmetic=arithmetic,
            )
