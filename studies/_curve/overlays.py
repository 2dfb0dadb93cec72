"""The formulas that a curve adds to its own bounds: the literature's, and the user's."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import bounds
from bounds.internal import DATA_SYMBOLS, in_our_symbols, keywords, literature, needed
from rademacher.classes import GroupNorm
from rademacher.internal import HypothesisClass

from .._complexity.claims import is_listed, looks_like_id
from .._complexity.kernel_data import KernelData
from .._complexity.quantities import data_quantities, quantity_of
from .._complexity.sweep import exponent_of
from .._core.errors import InputError

Overlay = str | bounds.Bound | bounds.Formula
GivenOverlays = Overlay | Iterable[Overlay] | Mapping[str, Overlay]

_COLUMNS = ("s", "r", "p", "T", "N", "M", "erc", "stderr", "erc_upper", "limit", "lower_bound")
_NO_NORMS = {"d", "N_all", "k_eta", "k_dual"}


def symbols_at(data: KernelData, of: HypothesisClass, R: float) -> dict[str, float]:
    """The values of the keywords that need no look at the rows. N is the least size."""
    point = {"T": len(data.sizes), "N": min(data.sizes), "M": len(data.kernels), "R": R}
    if isinstance(of, GroupNorm):
        return point | {"s": of.s, "r": of.r}
    exponent = exponent_of(of)
    return point if exponent is None else point | {str(of.exponent): exponent}


def _assumes_unit_norms(bound: bounds.Bound) -> bool:
    return not needed(bound) & set(DATA_SYMBOLS) - _NO_NORMS


class Overlays:
    """Formulas for one class, by the names under which a point holds their values.

    Attributes
    ----------
    titles : dict
        The legend's name for each that the user asked for; empty for one of the catalogue.
    formulas : dict
        Each as a `Bound` in our keywords. Bounds that the class computes have none.
    """

    def __init__(
        self, given: GivenOverlays, of: HypothesisClass, kernels: int, normalisation: str
    ) -> None:
        self._normalisation = normalisation  # of the overlays that are given as text
        self._of, self._kernels = of, kernels
        self._quantity = quantity_of(of, kernels)
        self.formulas = {bound.id: bound for bound in literature(self._quantity)}
        self.titles: dict[str, str] = {}
        self._drawn: set[str] = set()
        if isinstance(given, str) or not isinstance(given, Iterable):
            given = [given]
        for name, overlay in given.items() if isinstance(given, Mapping) else map(_named, given):
            try:
                self._add(str(name).strip(), overlay)
            except bounds.InputError as error:
                raise InputError(f"overlay {name or overlay}: {error}") from None

    def _add(self, name: str, overlay: Any) -> None:
        if isinstance(overlay, str) and looks_like_id(overlay):
            overlay = bounds.get(overlay.strip())
        if not isinstance(overlay, bounds.Claim):
            name = name or str(getattr(overlay, "text", overlay)).strip()
            overlay = bounds.define(
                overlay, quantity=self._quantity, title=name, normalisation=self._normalisation
            )
        if isinstance(overlay, bounds.Bound) and overlay.normalisation != "2/n":
            overlay = overlay.normalised("2/n")
        if is_listed(overlay.id):
            name, title = overlay.id, name
        else:
            title = (name or overlay.source) + ", declared proved" * overlay.declared_proved
            name = name or overlay.id
            if name in self.titles or name in _COLUMNS or is_listed(name):
                raise InputError(
                    f"the name {name} is taken in this curve: give the overlay another, or the "
                    "theorem another title"
                )
        self.titles[name] = title
        if isinstance(overlay, bounds.Bound):
            about = ("erc_any", self._quantity, "erc_sr" if self._quantity == "erc_s" else "")
            if overlay.quantity not in about:
                several = " with several kernels" * (self._kernels > 1)
                raise InputError(
                    f"{name} is about {overlay.quantity}, and this curve about {self._quantity}: "
                    f"the ERC of {self._of}{several}"
                )
            self.formulas[name] = in_our_symbols(overlay)

    def at(
        self, data: KernelData, of: HypothesisClass, R: float, known: Mapping[str, float]
    ) -> Iterator[tuple[str, float, str]]:
        """The name, value and status of each formula that has a value and is not `known`."""
        self._drawn.update(known)
        symbols = symbols_at(data, of, R)
        for name, bound in self.formulas.items():
            point = {key: symbols[key] for key in keywords(bound) if key in symbols}
            if name in known or not bound.applies(**point):
                continue
            if not data.normalised and _assumes_unit_norms(bound):
                advice = "use another kernel, such as linear"
                if not is_listed(name):
                    advice = "multiply it by x_max, the largest norm of a row"
                raise InputError(f"{name} assumes k(x, x) <= 1, which these data break: {advice}")
            if needed(bound) & set(DATA_SYMBOLS):
                extra = data_quantities(data.embedding, bound, point)
                if extra is None or not bound.applies(**point | extra):
                    continue
                point |= extra
            self._drawn.add(name)
            excess = math.sqrt(max(data.largest_diagonal, 1))  # rounding, as in ErcBounds
            scale = excess if is_listed(name) and _assumes_unit_norms(bound) else 1
            yield name, scale * bound.evaluate(**point), str(bound.status_at(**point))

    def notes(self) -> Iterator[str]:
        """What a reader must know, once every point has been evaluated."""
        for name in self.titles:
            if name in self._drawn:
                continue
            if (bound := self.formulas.get(name)) is None:
                yield f"{name} is not drawn: this class gives no such bound on these data."
                continue
            causes = [f"it covers {case.condition}" for case in bound.cases if case.condition]
            if reads := sorted(needed(bound) & {"d", "lambda_max", "frobenius_C", "X_dual"}):
                causes.append(f"it reads {', '.join(reads)}, for which the kernel may not do")
            yield f"{name} has no value on this curve" + (
                f": {'; '.join(causes)}." if causes else "."
            )


def _named(overlay: Any) -> tuple[str, Any]:
    """A formula has no equals sign, so the last one ends the name."""
    if not isinstance(overlay, str):
        return "", overlay
    name, _, formula = overlay.rpartition("=")
    return name, formula
