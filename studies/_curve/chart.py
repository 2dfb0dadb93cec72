"""The lines of a curve with their labels, for matplotlib and for pgfplots alike."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import bounds

from .._complexity.claims import is_listed, is_printed, is_related_work, title_of
from .result import CurvePoint, CurveResult, slope_text

Array = NDArray[np.float64]

EXCEEDED = {
    "lower_bound": "Fails: below the proved lower bound",
    "erc": "Doubtful: below the estimate",
    "limit": "Not confirmed: below the upper confidence limit",
}
# These hold for every s, as the classes are nested, but their papers state them for one.
_STATED_AT_S = {"maurer2006.lemma11": math.inf}
_LOG_SCALE_FROM = 4
_BAND_REACH = 1.5  # the axis follows a band up to this factor beyond the lines
_LONGEST_RATE = 60  # characters of LaTeX; a longer rate is in the table only


@dataclass(frozen=True)
class Line:
    """A bound along the curve. It is NaN where it has no finite value."""

    claim: str
    number: int  # decides on colour and marker, whichever lines are left out
    label: str
    x: Array
    values: Array
    erc: Array
    unproved: NDArray[np.bool_]
    exceeded: list[str]


@dataclass(frozen=True)
class Chart:
    """What a figure of `result` shows. `text` makes a user's words safe for the renderer."""

    result: CurveResult
    shown: Collection[str]
    hidden: Collection[str]
    symbols: Mapping[str, str]
    text: Callable[[str], str]

    @cached_property
    def points(self) -> list[CurvePoint]:
        """From left to right."""
        over = self.result.over
        return sorted(self.result.points, key=lambda point: getattr(point, over) if over else 0)

    def column(self, name: str) -> Array:
        """One field of every point."""
        return np.array([getattr(point, name) for point in self.points], dtype=float)

    @property
    def x(self) -> Array:
        """The values of what varies."""
        return self.column(str(self.result.over))

    @property
    def spread(self) -> tuple[Array, Array]:
        """Two standard errors and the bracket, to both sides of the estimate."""
        reach = 2 * self.column("stderr") + self.column("bracket")
        return self.column("erc") - reach, self.column("erc_upper") + reach

    @property
    def band(self) -> tuple[Array, Array]:
        """The proved lower bound, and the least proved upper one."""
        return self.column("lower_bound"), self.column("best_proved")

    @cached_property
    def lines(self) -> list[Line]:
        """The published bounds, the overlays and those that were asked for."""
        asked = (*self.shown, *self.result.overlays)
        claims = [claim for claim in self.result._claims() if is_printed(claim) or claim in asked]
        numbered = enumerate(claims, 1)
        return [self._line(claim, k) for k, claim in numbered if claim not in self.hidden]

    def is_logarithmic(self, *, relative: bool = False) -> bool:
        """Whether the vertical axis is."""
        loose = any((line.values > _LOG_SCALE_FROM * line.erc).any() for line in self.lines)
        return loose or (bool(self.result.trends) and not relative)

    def reach(self, *, relative: bool = False) -> tuple[float, float]:
        """How far the vertical axis follows a band: a wide one must not flatten the lines."""
        erc = self.column("erc")
        pairs = [(erc, erc), *((line.values, line.erc) for line in self.lines)]
        with np.errstate(all="ignore"):
            values = np.concatenate([y / unit if relative else y for y, unit in pairs])
        values = values[np.isfinite(values) & (values > 0)]
        if not len(values):
            return 0, 1
        return values.min() / _BAND_REACH, values.max() * _BAND_REACH

    @property
    def estimate_label(self) -> str:
        """Of the ERC."""
        bracket = " and the bracket" if self.result._bracketed() else ""
        return f"ERC (estimated, $\\pm$ 2 standard errors{bracket}){self._trend('erc')}"

    @property
    def band_label(self) -> str:
        """It gives the width, since the band can be thinner than a line, or leave the axes."""
        points = self.points
        ends = [end / p.erc for p in points if p.erc > 0 for end in (p.lower_bound, p.best_proved)]
        label = "Proved band"
        if failure := sum({(p.T, p.N, p.M): p.bracket_failure for p in points}.values()):
            label += f" (fails with probability $\\leq$ {failure:g})"
        if ends:
            label += f": {min(ends):.3f} to {max(ends):.3f} times the estimate"
        return label

    @property
    def x_label(self) -> str:
        """What varies, in the user's letter."""
        return self._written(f"${self.result.over}$")

    @property
    def complexity_label(self) -> str:
        """The name of the ERC, with its normalisation unless that is Li's."""
        halved = self.result.options.get("normalisation") == "1/n"
        return "Rademacher complexity" + (" (factor $1/n$)" if halved else "")

    @property
    def title(self) -> str:
        """The class, and what is held fixed."""
        result = self.result
        least, most = min(result.sizes), max(result.sizes)
        size = f"$N = {least}$" if least == most else rf"${least} \leq N_t \leq {most}$"
        if least < most and result.of is None and result.over != "T":
            size += f" (formulas: {least})"
        first = result.points[0]
        several = len(result.kernels) > 1
        fixed = {"M": f"$M = {len(result.kernels)}$"} if several else {}
        if result.of is None:
            name = r"$\mathcal{F}_{s,r}$" if several else r"$\mathcal{F}_s$"
            exponents = {"s": first.s, "r": first.r} if several else {"s": first.s}
            fixed |= {letter: _equation(letter, f"{x:g}") for letter, x in exponents.items()}
        else:
            name = self.text(result.of)
            if result.over == "p":
                name = re.sub(r"\b[pq]=[^,)]+", "$p$", name, count=1)
        fixed["T"] = f"$T = {len(result.sizes)}$"
        fixed["N"] = size
        fixed["R"] = f"$R = {result.options['R']:g}$"
        parts = [] if several else [self.text(result._kernel_names())]
        parts += [self._written(text) for letter, text in fixed.items() if letter != result.over]
        return f"{name} with {', '.join(parts)}"

    def rows(self) -> list[tuple[str, float, str]]:
        """For a single class: each bound's name as plain text, its value, and what exceeds it."""
        (point,) = self.points
        rows = [("Lower bound (proved)", point.lower_bound, "")]
        for claim in sorted(point.bounds, key=point.bounds.__getitem__):
            if claim not in self.hidden:
                name = f"{self._name(claim)} ({point.statuses[claim]})"
                rows.append((name, point.bounds[claim], point.exceeded.get(claim, "")))
        return rows

    def _line(self, claim: str, number: int) -> Line:
        over = self.result.over
        points = self.points
        x = self.x
        if over == "s" and claim in _STATED_AT_S and _STATED_AT_S[claim] in x:
            points = [point for point in points if point.s == _STATED_AT_S[claim]]
            x = np.array([_STATED_AT_S[claim]])
        values = np.array([point.bounds.get(claim, np.nan) for point in points])
        statuses = [point.statuses.get(claim, "proved") for point in points]
        verdict = " or ".join(dict.fromkeys(one for one in statuses if one != "proved"))
        if not verdict:
            verdict = "proved"
        elif any(point.statuses.get(claim) == "proved" for point in points):
            verdict = f"hollow: {verdict}"
        if stated := _stated_for(claim):
            verdict += f"; stated for {stated}"
        if infinite := ", ".join(f"{at:g}" for at in x[np.isinf(values)]):
            verdict += f"; infinite at {over} = {infinite}"
        return Line(
            claim=claim,
            number=number,
            label=f"{self.text(self._name(claim))} ({verdict}){self._trend(claim)}",
            x=x,
            values=np.where(np.isinf(values), np.nan, values),
            erc=np.array([point.erc if point.erc > 0 else np.nan for point in points]),
            unproved=np.array(statuses) != "proved",
            exceeded=[point.exceeded.get(claim, "") for point in points],
        )

    def _name(self, claim: str) -> str:
        name = self.result.overlays.get(claim) or title_of(claim)
        if is_related_work(claim):
            return re.sub(r"^(\w+), [^\d(]* and \w+", r"\1 et al.", name)
        return name

    def _written(self, latex: str) -> str:
        """Our mathematics with the user's letters for the sizes."""

        def replacement(match: re.Match[str]) -> str:
            return f"{{{self.symbols[match[0]]}}}" if match[0] in self.symbols else match[0]

        return re.sub(r"(?<![A-Za-z\\])[TNM](?![A-Za-z])", replacement, latex)

    def _trend(self, claim: str) -> str:
        trend = self.result.trends.get(claim)
        if trend is None or trend.slope is None:
            return ""
        text = f": slope ${slope_text(trend)}$"
        if trend.rate_latex and len(trend.rate_latex) <= _LONGEST_RATE:
            # A stacked fraction is too small to read in a legend.
            rate = re.sub(r"^\\frac\{1\}\{(\\sqrt\{\w\})\}$", r"1 / \1", trend.rate_latex)
            text += f", rate ${self._written(rate)}$"
        return text


def _equation(letter: str, value: str) -> str:
    return f"${letter} = {value}$".replace("inf", r"\infty")


def _stated_for(claim: str) -> str:
    """The one exponent for which a bound of the catalogue is stated, if there is only one."""
    if claim in _STATED_AT_S:
        return _equation("s", f"{_STATED_AT_S[claim]:g}")
    bound = bounds.get(claim) if is_listed(claim) else None
    if isinstance(bound, bounds.Bound) and len(bound.cases) == 1:
        for part in bound.cases[0].condition.split(" and "):
            if only := re.fullmatch(r"([spq]) == (\d+|inf)", part):
                return _equation(only[1], only[2])
    return ""
