"""The types in which a part's entries.py says what is to be checked."""

import dataclasses
from collections.abc import Mapping

# Values of the catalogue's symbols: numbers, or formulas such as "inf" and "dual(2*log(8))".
Point = Mapping[str, float | str]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Setting:
    """The assumptions that some claims make in words, as Coq text. A reviewer must trust it.

    Attributes
    ----------
    counts, reals, exponents : tuple of str
        The catalogue's symbols, by their type in Coq. Their ranges come from the catalogue.
    random : tuple of str
        The symbols that depend on the sample, and that `conclusion` therefore binds itself.
    objects : str
        The binders of everything else, as ``"(d : nat) (x : features)"``.
    hypotheses : tuple of str
        What is assumed of the objects.
    quantity : str
        What a formula bounds.
    conclusion : str
        What is claimed of ``{quantity}`` and of the formula, ``{right_side}``.
    restriction : str
        What this assumes beyond the claims, in words, for users to read.
    samples : tuple of Point
        Where the right sides are compared with `evaluate`. Each range must hold one of them, and
        at the first its hypotheses are shown to be satisfiable.
    example : str
        A tactic that proves ``exists objects, hypotheses`` at a sample.
    """

    counts: tuple[str, ...] = ()
    reals: tuple[str, ...] = ()
    exponents: tuple[str, ...] = ()
    random: tuple[str, ...] = ()
    objects: str
    hypotheses: tuple[str, ...] = ()
    quantity: str = ""
    conclusion: str = "{quantity}\n    <= {right_side}"
    restriction: str
    samples: tuple[Point, ...]
    example: str

    @property
    def symbols(self) -> tuple[str, ...]:
        return (*self.counts, *self.reals, *self.exponents)


@dataclasses.dataclass(frozen=True)
class Written:
    """The conclusion of a claim that has no formula, written by hand. A reviewer must trust it.

    `digest` is that of the LaTeX against which it was read, so that a change of the LaTeX stops
    the generator until someone has read it again.
    """

    conclusion: str
    digest: str


@dataclasses.dataclass(frozen=True)
class Proved:
    """A claim that is proved on every range where the catalogue says so, or within `only`."""

    id: str
    setting: Setting
    written: Written | None = None
    only: str = ""


@dataclasses.dataclass(frozen=True)
class Refuted:
    """A claim that fails on a stored counterexample, whose data `facts` states of the objects."""

    id: str
    example: str
    setting: Setting
    point: Point
    facts: tuple[str, ...] = ()
    written: Written | None = None


@dataclasses.dataclass(frozen=True)
class RefutedThroughout:
    """A formula that fails at every point of its refuted range, for some value of one count."""

    id: str
    setting: Setting
    chosen: str


Entry = Proved | Refuted | RefutedThroughout
