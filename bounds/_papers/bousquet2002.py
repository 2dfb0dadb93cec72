"""Olivier Bousquet and Andre Elisseeff, Stability and Generalization (2002)."""

from .._claims.hypotheses import CONFIDENCE
from .._claims.paper import Citation, Inequality, Paper, proved
from . import zhang2015

_BIBTEX = {
    "author": "Bousquet, Olivier and Elisseeff, André",
    "title": "Stability and Generalization",
    "journal": "Journal of Machine Learning Research",
    "volume": "2",
    "pages": "499--526",
    "year": "2002",
}

PAPER = Paper(
    key="bousquet2002",
    citation=Citation("Bousquet and Elisseeff", "article", _BIBTEX),
    scope=zhang2015.PAPER.scope,
    note="The bound was not checked against the paper's own text, but against its restatement as "
    "(5) in Zhang (2015), whose symbols it has.",
    claims=(
        Inequality(
            id="bousquet2002.uniform_stability",
            label="as restated by Zhang",
            title="Risk of a uniformly stable learner",
            quantity="risk",
            cases=(proved("R_emp + 2*tau + (4*n0*tau + M)*sqrt(log(1/delta)/(2*n0))", "m == 1"),),
            assumptions=(
                r"Let $R$ and $R_{\mathrm{emp}}$ be the expected and the empirical loss of the "
                r"trained model, with a loss in $[0, M]$.",
                "The $n_0$ points are independent, and identically distributed within each task.",
                "The learner is symmetric in them, and removing one changes its loss at any test "
                r"point by at most $\tau$.",
                CONFIDENCE,
            ),
            note="zhang2015.theorem2 extends it to $m$ tasks.",
        ),
    ),
)
