"""From an entry to its Coq statements, one for each range or counterexample."""

import dataclasses
import hashlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import bounds
from bounds import internal

from .entries import Entry, Point, Proved, Refuted, RefutedThroughout, Setting, Written
from .translate import Translator, as_exponent, coq_name, number

# The relative distance within which Coq's value of a formula must lie of that of `evaluate`.
_TOLERANCE = "1 / 1000000000"


class EntryError(Exception):
    """An entry does not fit its claim."""


@dataclasses.dataclass(frozen=True)
class Statement:
    """A proposition to be proved, what users are told of it, and goals that test its meaning."""

    claim: bounds.Claim
    check: bounds.MachineCheck
    proposition: str
    goals: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class _Parts:
    """The pieces of a statement on one range, as Coq text."""

    abbreviations: list[str]
    conditions: list[str]
    conclusion: str
    right_side: str = ""
    assumed_finite: list[str] = dataclasses.field(default_factory=list)


def statements(entry: Entry) -> list[Statement]:
    """Every statement that an entry stands for."""
    claim = bounds.get(entry.id)
    if isinstance(entry, Refuted):
        return [_refutation(claim, entry)]
    if isinstance(entry, RefutedThroughout):
        return [_refuted_range(claim, entry)]
    if entry.written:
        if claim.status != "proved":
            raise EntryError(f"{claim.id} is {claim.status}, not proved")
        parts = _written(claim, entry.setting, entry.written)
        goal = _satisfiable(entry.setting, parts, entry.setting.samples[0])
        return [_theorem(claim, entry.setting, parts, "", "", (goal,))]
    if not (found := list(_proved_ranges(claim, entry))):
        raise EntryError(f"{claim.id} has no proved range")
    return found


def _proved_ranges(bound: bounds.Bound, entry: Proved) -> Iterator[Statement]:
    setting = entry.setting
    for index, case in enumerate(bound.cases):
        proved = [region for region in case.regions if region.status == "proved"]
        for count, region in enumerate(proved, 1):
            # The first region that holds decides. An earlier one that is proved too may overlap.
            earlier = case.regions[: case.regions.index(region)]
            excluded = [f"not ({r.condition})" for r in earlier if r.status != "proved"]
            conditions = [*_case_conditions(bound, index), *excluded, region.condition, entry.only]
            conditions = [condition for condition in conditions if condition]

            parts = _formula(bound, setting, case, conditions)
            inside = [point for point in setting.samples if _holds(case, conditions, point)]
            finite = [point for point in inside if _value(bound, point) < math.inf]
            if not finite:
                raise EntryError(f"{bound.id} needs a sample where {_in_words(conditions)}")
            goals = [_satisfiable(setting, parts, finite[0])]
            goals += [_agreement(bound, setting, parts, point) for point in inside]

            suffix = f"_case{index + 1}" if len(bound.cases) > 1 else ""
            suffix += f"_range{count}" if len(proved) > 1 else ""
            yield _theorem(bound, setting, parts, suffix, _in_words(conditions), tuple(goals))


def _theorem(
    claim: bounds.Claim,
    setting: Setting,
    parts: _Parts,
    suffix: str,
    where: str,
    goals: tuple[str, ...],
) -> Statement:
    premises = [*parts.conditions, *parts.assumed_finite, *setting.hypotheses]
    lines = [
        f"forall {_binders(setting)} {setting.objects},",
        *parts.abbreviations,
        *(f"{premise} ->" for premise in premises),
        parts.conclusion,
    ]
    name = claim.id.replace(".", "_") + suffix
    restriction = setting.restriction
    if parts.assumed_finite:
        restriction += "; only where the bound is finite"
    check = bounds.MachineCheck(bounds.Status.PROVED, where, restriction, name)
    return Statement(claim, check, "\n  ".join(lines), goals)


def _refutation(claim: bounds.Claim, entry: Refuted) -> Statement:
    """At the stored point all hypotheses hold, and the conclusion does not."""
    setting = entry.setting
    if entry.example not in claim.counterexamples:
        raise EntryError(f"{entry.example} is not a counterexample of {claim.id}")
    if entry.written:
        parts = _written(claim, setting, entry.written)
        goals: tuple[str, ...] = ()
        status = claim.status
    else:
        assert isinstance(claim, bounds.Bound)
        index = next(i for i, c in enumerate(claim.cases) if _holds(c, [c.condition], entry.point))
        conditions = [condition for condition in _case_conditions(claim, index) if condition]
        parts = _formula(claim, setting, claim.cases[index], conditions)
        goals = (_agreement(claim, setting, parts, entry.point),)
        status = claim.status_at(**_numbers(entry.point))
    if status != "refuted":
        raise EntryError(f"the catalogue calls {claim.id} {status} at {entry.example}")

    lines = [
        _at(setting, entry.point),
        *parts.abbreviations,
        f"({_all([*parts.conditions, *parts.assumed_finite])}) /\\",
        f"exists {setting.objects},",
        *(f"({fact}) /\\" for fact in (*entry.facts, *setting.hypotheses)),
        f"~ ({parts.conclusion})",
    ]
    where = ", ".join(f"{name}={entry.point[name]}" for name in setting.symbols)
    name = f"{claim.id.replace('.', '_')}_fails_on_{entry.example}"
    check = bounds.MachineCheck(bounds.Status.REFUTED, where, "", name)
    return Statement(claim, check, "\n  ".join(lines), goals)


def _refuted_range(bound: bounds.Bound, entry: RefutedThroughout) -> Statement:
    """Wherever the catalogue says refuted, some count and some objects break the conclusion."""
    setting = entry.setting
    (case,) = bound.cases
    (region,) = (region for region in case.regions if region.status == "refuted")
    conditions = [condition for condition in (case.condition, region.condition) if condition]
    parts = _formula(bound, setting, case, conditions)
    premises = list(parts.conditions)
    chosen_range = premises.pop(setting.symbols.index(entry.chosen))
    others = tuple(count for count in setting.counts if count != entry.chosen)
    lines = [
        f"forall {_binders(dataclasses.replace(setting, counts=others))},",
        *(f"{premise} ->" for premise in premises),
        f"exists {entry.chosen} : nat, {chosen_range} /\\",
        *parts.abbreviations,
        f"exists {setting.objects},",
        *(f"({fact}) /\\" for fact in (*parts.assumed_finite, *setting.hypotheses)),
        f"~ ({parts.conclusion})",
    ]
    where = f"every point with {_in_words(conditions)}, for some {entry.chosen}"
    name = f"{bound.id.replace('.', '_')}_fails_throughout"
    check = bounds.MachineCheck(bounds.Status.REFUTED, where, "", name)
    return Statement(bound, check, "\n  ".join(lines), ())


def _binders(setting: Setting) -> str:
    types = {"nat": setting.counts, "R": setting.reals, "exponent": setting.exponents}
    groups = [f"({' '.join(map(coq_name, names))} : {t})" for t, names in types.items() if names]
    return " ".join(groups)


def _case_conditions(bound: bounds.Bound, index: int) -> list[str]:
    """A case applies where its condition holds and that of no earlier case does."""
    earlier = [f"not ({case.condition})" for case in bound.cases[:index]]
    return [*earlier, bound.cases[index].condition]


def _formula(
    bound: bounds.Bound, setting: Setting, case: bounds.Case, conditions: list[str]
) -> _Parts:
    translator = Translator(setting.counts, setting.exponents)
    abbreviations = [translator.define(name, text) for name, text in case.definitions]
    translated = [*_ranges(bound, setting), *map(translator.condition, conditions)]
    right_side = translator.formula(case.formula)
    conclusion = setting.conclusion.format(quantity=setting.quantity, right_side=right_side)
    assumed_finite = list(dict.fromkeys(translator.assumed_finite))
    return _Parts(abbreviations, translated, conclusion, right_side, assumed_finite)


def _written(claim: bounds.Claim, setting: Setting, written: Written) -> _Parts:
    digest = hashlib.sha256(claim.statement.encode()).hexdigest()[:8]
    if digest != written.digest:
        raise EntryError(
            f"the statement of {claim.id} has changed: read its entry against\n"
            f"{claim.statement}\nand then set the entry's digest to {digest}"
        )
    return _Parts([], _ranges(claim, setting), written.conclusion)


def _ranges(claim: bounds.Claim, setting: Setting) -> list[str]:
    """The ranges that the catalogue gives to the symbols."""
    translator = Translator(setting.counts, setting.exponents)
    variables = {variable.name: variable for variable in internal.scope(claim)}
    ranges = []
    for name in setting.symbols:
        variable = variables[name]
        text = f"{variable.low!r} {'<=' if variable.ends[0] == '[' else '<'} {name}"
        if variable.high < math.inf or (name in setting.exponents and variable.ends[1] == ")"):
            text += f" {'<=' if variable.ends[1] == ']' else '<'} {variable.high!r}"
        ranges.append(translator.condition(text))
    return ranges


def _satisfiable(setting: Setting, parts: _Parts, point: Point) -> str:
    """The goal that all hypotheses of a statement hold together at a point."""
    arithmetic = _all([*parts.conditions, *parts.assumed_finite])
    objects = f"exists {setting.objects}, {_all(list(setting.hypotheses))}"
    goal = " ".join([_at(setting, point), *parts.abbreviations, f"({arithmetic}) /\\ {objects}"])
    return f"{goal}.\nProof. cbv zeta. split; [by_evaluation | {setting.example}]. Qed."


def _agreement(bound: bounds.Bound, setting: Setting, parts: _Parts, point: Point) -> str:
    """The goal that the right side is what `evaluate` returns, or is left out if that is inf."""
    value = _value(bound, point)
    if value == math.inf:
        agreement = f"~ ({_all(parts.assumed_finite)})"
    else:
        target = number(value).text
        size = number(value or 1).text
        close = f"Rabs ({parts.right_side} - ({target})) <= {_TOLERANCE} * ({size})"
        agreement = _all([*parts.assumed_finite, close])
    goal = " ".join([_at(setting, point), *parts.abbreviations, agreement])
    return f"{goal}.\nProof. by_evaluation. Qed."


def _at(setting: Setting, point: Point) -> str:
    """The `let`s that give each symbol its value."""
    bindings = []
    for name in (*setting.symbols, *setting.random):
        term = Translator().term(internal.tree(str(point[name])))
        if name in setting.counts:
            value = f"{point[name]}%nat"
        elif name in setting.exponents:
            value = as_exponent(term).text
        else:
            value = term.text
        bindings.append(f"let {coq_name(name)} := {value} in")
    return " ".join(bindings)


def _all(propositions: list[str]) -> str:
    return " /\\ ".join(f"({proposition})" for proposition in propositions) or "True"


def _in_words(conditions: list[str]) -> str:
    if len(conditions) == 1:
        return conditions[0]
    return " and ".join(f"({text})" if " or " in text else text for text in conditions)


def _numbers(point: Point) -> dict[str, Any]:
    return {name: internal.formula(str(value))({}) for name, value in point.items()}


def _value(bound: bounds.Bound, point: Point) -> float:
    return bound.evaluate(**_numbers(point))


@np.errstate(all="ignore")
def _holds(case: bounds.Case, conditions: list[str], point: Point) -> bool:
    values = internal.with_conjugates(_numbers(point))
    for name, text in case.definitions:
        values[name] = internal.formula(text)(values)
    return all(internal.condition(condition)(values) == 1 for condition in conditions)
