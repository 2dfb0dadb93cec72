"""Andreas Maurer and Massimiliano Pontil, Structured Sparsity and Generalization (2012)."""

from .._claims.paper import Case, Citation, Paper, proved
from .._claims.settings import grouped_bounds
from .._claims.variables import CLASS_SCOPE

_BIBTEX = {
    "author": "Maurer, Andreas and Pontil, Massimiliano",
    "title": "Structured Sparsity and Generalization",
    "journal": "Journal of Machine Learning Research",
    "volume": "13",
    "pages": "671--690",
    "year": "2012",
}


def _theorem2(member: str, divisor: str) -> Case:
    return proved(
        f"2*sqrt(2*R*eta_max/({divisor})) * (2 + sqrt(log(eta_sum/eta_max)))",
        " and ".join(filter(None, [member, "eta_max <= eta_sum"])),
    )


PAPER = Paper(
    key="maurer2012",
    citation=Citation("Maurer and Pontil", "article", _BIBTEX),
    scope=CLASS_SCOPE,
    note="Theorem 2 was checked against the paper's text. It is stated for any set of operators; "
    "here they are the projections onto groups of the weights of all tasks.",
    claims=tuple(grouped_bounds("maurer2012.theorem2", _theorem2, label="Theorem 2")),
)
