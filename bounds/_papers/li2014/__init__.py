"""Cong Li, On Kernel-based Multi-Task Learning (2014): the statements as printed."""

from pathlib import Path

from ..._claims.paper import Citation, Paper, claims_in
from ..._claims.variables import CLASS_SCOPE, DELTA, EMPIRICAL, Variable

_BIBTEX = {
    "author": "Li, Cong",
    "title": "On Kernel-based Multi-Task Learning",
    "school": "University of Central Florida",
    "year": "2014",
}
_SCOPE = (
    *CLASS_SCOPE,
    DELTA,
    Variable("gamma", r"\gamma", "Lipschitz parameter of the loss", ends="()"),
    EMPIRICAL,
    Variable("erc", r"\mathcal{E}", "empirical Rademacher complexity of the class"),
    Variable("rc", r"\bar{\mathcal{E}}", "expected Rademacher complexity of the class"),
    Variable("trace", r"\kappa", "trace of the Gram matrix; r*-norm of the traces of several"),
)
_FILES = ("foundations", "kernel_learning", "structure", "complexity", "special_cases", "training")

PAPER = Paper(
    key="li2014",
    citation=Citation("Li", "phdthesis", _BIBTEX),
    scope=_SCOPE,
    claims=claims_in(__name__, *_FILES),
    examples=Path(__file__).parent,
    note="Our copy of the dissertation is a scan, so a misprint may be the scan's.",
)
