"""The ERC of a class, beside its bounds."""

import dataclasses
import math
from collections.abc import Iterable, Iterator

import bounds
from rademacher import Estimate
from rademacher.classes import GroupNorm
from rademacher.internal import MAX_NODES, HypothesisClass, Simulation, Solver, plan

from .._complexity.claims import is_listed, is_printed
from .._complexity.erc_bounds import ErcBounds
from .._complexity.kernel_data import (
    GivenClass,
    GivenGrams,
    KernelData,
    Kernels,
    kernel_data,
    warn_if_degenerate,
)
from .._complexity.storage import Storage, name_of
from .._complexity.sweep import exponent_of, sweep
from .._core.errors import InputError
from .._core.parallel import Workers
from .._core.progress import progress
from .._data import Tasks
from .overlays import GivenOverlays, Overlays, symbols_at
from .result import CurvePoint, CurveResult
from .subsets import SIZES, Subsets
from .trends import trends

_DEFAULT_S = (1, 1.05, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3, 4, 6, 10, math.inf)
_WIDE_BRACKET = 1e-3
_TIE = 1e-9  # a formula that the ERC attains may round to just below it


@progress("Computing the curve")
def curve(
    tasks: Tasks | None = None,
    *,
    grams: GivenGrams | None = None,
    kernels: Kernels | None = None,
    of: GivenClass | None = None,
    s: float | Iterable[float] | None = None,
    r: float = 2,
    over: str | None = None,
    values: float | Iterable[float] | None = None,
    R: float = 1,
    draws: int = 10_000,
    seed: int = 0,
    sampler: str = "walsh",
    max_nodes: int = MAX_NODES,
    show: str | Iterable[str] = (),
    hide: str | Iterable[str] = (),
    overlay: GivenOverlays = (),
    normalisation: str = "2/n",
    embedding: str = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> CurveResult:
    """Estimate the ERC of a class along an exponent or a size, and evaluate its bounds.

    Parameters
    ----------
    tasks : Tasks, optional
        By default the built-in digits. Labels are not used.
    grams : list, dict by task name, or `rademacher.Features`, optional
        Precomputed Grams as for `rademacher.erc`, in place of `tasks` and `kernels`.
    kernels : kernel or list of kernels, optional
        By default ``"gaussian:median"`` for Li's class, and ``"dot"`` for the others.
    of : one of `rademacher.classes`, a class of your own, or text as ``"schatten:1"``, optional
        By default Li's F_s or F_{s,r}, over s.
    s : float or list of float, optional
        By default 14 values from 1 to inf. Over a size it is one value, by default 2.
    over : {"s", "p", "N", "T", "M"}, optional
        What varies: the exponent of Li's class, or that of another, which otherwise stays as given;
        or the number of rows per task, of tasks or of kernels, on nested random subsets.
    values : float or list of float, optional
        Its values; by default those of `s`, or up to six sizes that end with all the data.
    show : str or list of str
        The ids of bounds that the figure draws beside the printed ones, or "all".
    hide : str or list of str
        What the figure leaves out: bounds by id, overlays by name, "erc", "band" or "ratios".
    normalisation : {"2/n", "1/n"}
        The factor in the definition of the ERC. With "1/n" every number is half of Li's, and an
        overlay that is given as text is read in that normalisation.
    overlay : str or Bound, a list of them, or a dict of them by name
        Further bounds: ``"NAME=FORMULA"``, an id of the catalogue, or a theorem of `bounds.define`.
    r, R, draws, seed, sampler, max_nodes
        As in `rademacher.erc`.
    embedding : {"auto", "stored", "tiles", "landmarks"}
        Whether Grams are stored, computed exactly in tiles, or approximated through landmarks with
        a bracket on the error. By default the size decides.
    jobs : int, optional
        Local cores; by default all.
    scheduler : str, optional
        The address of a Dask scheduler to run the draws on.

    Examples
    --------
    >>> import studies
    >>> point = studies.curve(studies.synthetic_tasks(), s=2).points[0]
    >>> point.lower_bound < point.erc < point.best_proved
    True
    """
    if normalisation not in ("1/n", "2/n"):
        raise InputError(f"the normalisation must be '1/n' or '2/n', not {normalisation!r}")
    solver = Solver(max_nodes=max_nodes)
    points: list[CurvePoint] = []
    estimates: list[Estimate] = []
    notes: list[str] = []
    whole: KernelData | Subsets
    samples: Iterable[KernelData]
    overlays = None
    with Workers(jobs, scheduler, threads=True) as workers:
        storage = Storage(embedding, seed, sampler, draws, workers.each)
        if sized := over in SIZES:
            whole = Subsets(tasks, grams, kernels, of, str(over), seed)
            samples = (whole.take(count, storage) for count in whole.counts(values))
        else:
            whole = kernel_data(tasks, grams, kernels, of=of, storage=storage)
            samples = [whole]
        for data in samples:
            given = None if of is None else data.of
            if sized:
                classes = sweep(given, s=s, r=r, default=[2]).classes
                if len(classes) > 1:
                    raise InputError(f"a curve over {over} takes one value of s")
            else:
                along = sweep(given, s=s, r=r, over=over, values=values, default=_DEFAULT_S)
                classes, over = along.classes, along.over
            overlays = overlays or Overlays(overlay, classes[0], len(whole.kernels), normalisation)
            simulation = plan(
                data.embedding,
                classes,
                solver,
                R=R,
                draws=draws,
                seed=seed,
                sampler=sampler,
                each=workers.each,
            )
            batches = range(simulation.sampler.batches)
            if not sized:
                warn_if_degenerate(data)
            found = simulation.estimates(
                workers.map(Simulation.summarise, simulation, batches, "Draws")
            )
            known = ErcBounds(data)
            for member, estimate in zip(classes, found, strict=True):
                points.append(_point(data, member, simulation, estimate, known, overlays))
            estimates += found
            notes += known.notes()
    assert overlays is not None
    if normalisation == "1/n":
        points = [_halved(point) for point in points]
        notes.append("The ERC and all its bounds have the factor 1/n, and so are half of Li's.")
    fitted = {}
    if sized:
        warn_if_degenerate(data)
        exponents = {a: x for a, x in symbols_at(data, member, R).items() if a not in (over, "R")}
        listed = (bounds.get(c) for point in points for c in point.bounds if is_listed(c))
        formulas = {b.id: b for b in listed if b in (*bounds.erc_bounds(), *bounds.erc_bounds(M=2))}
        fitted = trends(points, str(over), formulas | overlays.formulas, exponents)
    name = None if isinstance(member, GroupNorm) else str(data.of)
    result = CurveResult(
        options={
            "s": None if name else [point.s for point in points[: 1 if sized else None]],
            "r": points[0].r,
            "of": name,
            "show": [show] if isinstance(show, str) else list(show),
            "hide": [hide] if isinstance(hide, str) else list(hide),
            "normalisation": normalisation,
            "R": simulation.R,
            "kernels": list(whole.kernels),
            "draws": draws,
            "sampler": sampler,
            "max_nodes": max_nodes,
            "embedding": embedding,
        },
        seed=seed,
        data_hash=whole.hash,
        sizes=whole.sizes,
        tasks=whole.names,
        kernels=whole.kernels,
        draws=min(estimate.draws for estimate in estimates),
        units=min(estimate.units for estimate in estimates),
        points=tuple(points),
        notes=tuple(dict.fromkeys([*notes, *overlays.notes(), *_cautions(points, over)])),
        of=name,
        over=over,
        overlays=overlays.titles,
        trends=fitted,
    )
    result._shown(result.options["show"])
    result._hidden(result.options["hide"])
    return result


def _point(
    data: KernelData,
    of: HypothesisClass,
    simulation: Simulation,
    estimate: Estimate,
    known: ErcBounds,
    overlays: Overlays,
) -> CurvePoint:
    R = simulation.R
    at = known.at(of, R)
    for name, value, status in list(overlays.at(data, of, R, at.values)):
        at.values[name], at.statuses[name] = value, status
    li = of if isinstance(of, GroupNorm) else None
    point = CurvePoint(
        s=li.s if li else None,
        r=li.r if li else None,
        p=None if li else exponent_of(of),
        T=len(data.sizes),
        N=min(data.sizes),
        M=len(data.kernels),
        erc=estimate.value,
        stderr=estimate.stderr,
        erc_upper=estimate.upper,
        limit=estimate.confidence_limit(0.05) if estimate.certified else math.inf,
        bounds=at.values,
        statuses=at.statuses,
        lower_bound=at.lower,
        embedding=name_of(data.embedding),
        bracket=simulation.bracket(of),
        bracket_failure=data.embedding.gap_failure,
    )
    return dataclasses.replace(point, exceeded=dict(_exceeded(point, overlays.titles)))


def _halved(point: CurvePoint) -> CurvePoint:
    """The point for the ERC with the factor 1/n."""
    fields = ("erc", "stderr", "erc_upper", "limit", "lower_bound", "bracket")
    return dataclasses.replace(
        point,
        bounds={claim: value / 2 for claim, value in point.bounds.items()},
        **{name: getattr(point, name) / 2 for name in fields},
    )


def _exceeded(point: CurvePoint, overlays: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each overlay that may fail here, with the most telling number that lies above it."""
    for name in overlays:
        value = point.bounds.get(name, math.inf)
        value += _TIE * abs(value)
        if value < point.best_proved:
            erc = point.erc - point.bracket
            ends = {"lower_bound": point.lower_bound, "erc": erc, "limit": point.limit}
            above = (end for end in ends if value < ends[end])
            if end := next(above, None):
                yield name, end


def _cautions(points: list[CurvePoint], over: str | None) -> Iterable[str]:
    if over == "T" and len({point.N for point in points}) > 1:
        yield "The tasks differ in size, so the slopes over T also reflect the changing N."
    unproved = (c for point in points for c, status in point.statuses.items() if status != "proved")
    for claim in dict.fromkeys(unproved):
        if is_printed(claim) and (repair := bounds.get(claim).correction):
            yield f"{claim} is not proved at every {over} here. Repair: {repair}."
    for point in points:
        if point.s is not None and point.erc_upper > point.erc * (1 + _WIDE_BRACKET):
            yield (
                f"At {over} = {getattr(point, str(over)):g} the node budget ended: the estimate "
                f"lies in [{point.erc:.5g}, {point.erc_upper:.5g}]. "
                "More nodes (--max-nodes) narrow it."
            )
