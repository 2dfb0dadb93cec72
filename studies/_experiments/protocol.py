"""The methods, and the hyper-parameters that validation chooses among."""

import dataclasses
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mtl_models.kernels import Gaussian, Kernel, Precomputed, parse, resolve
from rademacher.checks import check_count, check_exponent, check_positive

from .._core.errors import InputError
from .._core.result import plain

Hyperparameters = dict[str, float]

METHODS = ("group-norm", "conic", "pareto", "partial", "sparse", "average", "independent")
SINGLE_KERNEL = "single-kernel"

TOLERANCE = 1e-3
"""The relative gap at which a fit stops."""

_OWN_GRIDS: dict[str, tuple[Hyperparameters, ...]] = {
    "conic": tuple({"budget": budget, "max_weight": 16.0} for budget in (0.25, 0.5, 0.75)),
    "pareto": tuple({"p": p} for p in (0.25, 0.5, 2.0)),
    "partial": tuple({"share": share} for share in (0.1, 0.3, 0.7)),
    "sparse": tuple({"p": p, "q": q} for p in (0.5, 1.0) for q in (1.0, 2.0)),
    "average": ({},),
    "independent": ({},),
}
_WITHOUT_R = ("partial", "sparse")
_MEDIAN_MULTIPLES = (1 / 16, 1 / 4, 1, 4)


@dataclasses.dataclass(frozen=True, kw_only=True)
class SelectionSettings:
    """All that decides a method's outcome on a given split. No kernels stands for the default."""

    kernels: tuple[Kernel, ...] | None = None
    C: tuple[float, ...] = tuple(4.0**power for power in range(-2, 6))
    s: tuple[float, ...] = (1, 1.25, 1.5, 1.75, 2, 4, 10, math.inf)
    r: tuple[float, ...] = (1, 2, 4)
    folds: int = 3
    stratify: bool = True
    rescale: bool = False  # onto [0, 1] over each split's training rows

    def __post_init__(self) -> None:
        # 1 and 1.0 must give the same key to the store, and the same text in a result.
        for name in ("C", "s", "r"):
            object.__setattr__(self, name, tuple(sorted(map(float, getattr(self, name)))))

    @classmethod
    def checked(cls, *, kernels: Any, C: Any, s: Any, r: Any, folds: int, stratify: bool) -> Self:
        """The protocol with a user's options, where None keeps the default."""
        if kernels is not None:
            kernels = tuple(map(parse, _several("kernels", kernels)))
            if Precomputed() in kernels:
                raise InputError("compare computes its kernels from features, not 'precomputed'")
        return cls(
            kernels=kernels,
            C=cls.C if C is None else distinct("C", C, check_positive),
            s=cls.s if s is None else distinct("s", s, check_exponent),
            r=cls.r if r is None else distinct("r", r, check_exponent),
            folds=check_count("folds", folds, least=2),
            stratify=bool(stratify),
        )

    def kernels_for(self, X: NDArray[np.float64]) -> tuple[Kernel, ...]:
        """The kernels, with any median width taken from the training rows `X`."""
        if self.kernels is not None:
            return resolve(self.kernels, X)
        median = resolve("gaussian:median", X)[0].get_params()["width"]
        gaussians = (Gaussian(multiple * median) for multiple in _MEDIAN_MULTIPLES)
        return (*gaussians, parse("linear"), parse("poly:2"))

    @property
    def kernel_names(self) -> tuple[str, ...]:
        """What the kernels are called in a result."""
        if self.kernels is not None:
            return tuple(map(str, self.kernels))
        gaussians = (f"gaussian:{multiple:g}*median" for multiple in _MEDIAN_MULTIPLES)
        return (*gaussians, "linear", "poly:2")

    def own_grid(self, method: str) -> list[Hyperparameters]:
        """The settings of `method` apart from C. A single kernel is given by its position."""
        if method == SINGLE_KERNEL:
            return [{"kernel": m, "s": s} for m in range(len(self.kernel_names)) for s in self.s]
        grid = [{"s": s} for s in self.s] if method == "group-norm" else _OWN_GRIDS[method]
        norms = [{}] if method in _WITHOUT_R else [{"r": r} for r in self.r]
        return [{**own, **norm} for own in grid for norm in norms]

    def describe(self, method: str) -> dict[str, Any]:
        """The part of the protocol that bears on `method`."""
        return {**self._common(), "method": method, "grid": self.own_grid(method)}

    def options(self, *, methods: Sequence[str], **grid: Any) -> dict[str, Any]:
        """The options of a result, in the types that JSON gives back."""
        grids = {method: _OWN_GRIDS[method] for method in methods if method in _OWN_GRIDS}
        own = {"s": self.s, "r": self.r, "grids": grids}
        return plain({"methods": methods, **grid, **self._common(), **own})

    def _common(self) -> dict[str, Any]:
        common = {
            "kernels": self.kernel_names,
            "C": self.C,
            "folds": self.folds,
            "stratify": self.stratify,
            "tol": TOLERANCE,
        }
        if self.rescale:  # left out otherwise, so that cells stored without the key are found
            common["rescale"] = True
        return common


def check_methods(methods: str | Iterable[str]) -> tuple[str, ...]:
    """The named methods, each once."""
    return check_names("method", methods, (*METHODS, SINGLE_KERNEL))


def check_names(kind: str, given: str | Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """Names from `known`, each once, out of a sequence or of text with commas."""
    items = given.split(",") if isinstance(given, str) else _several(f"{kind}s", given)
    names = tuple(dict.fromkeys(filter(None, (str(item).strip().lower() for item in items))))
    for name in names or ("",):
        if name not in known:
            raise InputError(f"there is no {kind} {name!r}; choose from {', '.join(known)}")
    return names


def distinct(name: str, given: Any, check: Callable[[str, float], float]) -> tuple[float, ...]:
    """One number or several, each checked, and each once."""
    return tuple(dict.fromkeys(check(name, value) for value in _several(name, given)))


def _several(name: str, given: Any) -> list[Any]:
    values = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if not values:
        raise InputError(f"{name} needs at least one value")
    return values
