"""Repairs and sharper results. Each names the page of the docs that proves it."""

from pathlib import Path

from ..._claims.paper import Citation, Paper, claims_in
from .. import li2014

_BIBTEX = {
    "key": "mtlbounds",
    "title": "mtlbounds: generalization bounds for multi-task learning",
    "note": "Software, with proofs in its documentation. Not peer reviewed",
}
_FILES = (
    "foundations",
    "complexity",
    "gram_bounds",
    "classes",
    "stability",
    "square_loss",
    "certificates",
    "holdout",
    "protocols",
    "stable_certificates",
)

PAPER = Paper(
    key="mtlbounds",
    citation=Citation("mtlbounds", "misc", _BIBTEX),
    scope=li2014.PAPER.scope,
    claims=claims_in(__name__, *_FILES),
    examples=Path(__file__).parent,
    printed=False,
    note="These are the repairs and sharper results of this project. Each links to its proof.",
)
