"""Cortes, Mohri and Rostamizadeh, Generalization Bounds for Learning Kernels (2010)."""

from .._claims.paper import Case, Citation, Paper, proved
from .._claims.settings import grouped_bounds
from .._claims.variables import CLASS_SCOPE

_BIBTEX = {
    "author": "Cortes, Corinna and Mohri, Mehryar and Rostamizadeh, Afshin",
    "title": "Generalization Bounds for Learning Kernels",
    "booktitle": "Proceedings of the 27th International Conference on Machine Learning",
    "year": "2010",
}
_NOTE = (
    "It is taken from a restatement, and holds by this argument. The largest norm of a group is at "
    r"most the $2k$-norm of all of them. The $2k$-th moment of a group's norm is at most "
    r"$1 \cdot 3 \cdots (2k - 1) \le k^k$ times the $k$-th power of its second moment."
)


def _convex(member: str, divisor: str) -> Case:
    return proved(f"2*sqrt(23*k_eta*R*eta_norm/(22*{divisor}))", member)


PAPER = Paper(
    key="cortes2010",
    citation=Citation("Cortes, Mohri and Rostamizadeh", "inproceedings", _BIBTEX),
    scope=CLASS_SCOPE,
    note="The bound was not checked against the paper's own text. Its constant is from the "
    "restatement by Kloft and Blanchard (Journal of Machine Learning Research, 2012, page 2468). "
    "Each group of weights plays the part of one kernel in a convex combination.",
    claims=tuple(
        grouped_bounds("cortes2010.convex", _convex, label="from a restatement", note=_NOTE)
    ),
)
