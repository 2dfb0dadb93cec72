"""Kakade, Shalev-Shwartz and Tewari, Regularization Techniques for Learning with Matrices."""

from .._claims.paper import Citation, Inequality, Paper, proved
from .._claims.settings import EQUAL_SIZES, erc_bound
from .._claims.variables import CLASS_SCOPE

_BIBTEX = {
    "author": "Kakade, Sham M. and Shalev-Shwartz, Shai and Tewari, Ambuj",
    "title": "Regularization Techniques for Learning with Matrices",
    "journal": "Journal of Machine Learning Research",
    "volume": "13",
    "pages": "1865--1890",
    "year": "2012",
}


def _theorem21(name: str, norm: str, lemma: str, formula: str, *conditions: str) -> Inequality:
    return erc_bound(
        f"erc_{name}",
        proved(formula, " and ".join([*conditions, EQUAL_SIZES])),
        id=f"kakade2012.theorem21_{name}",
        label=f"Theorem 21 with {lemma}",
        title=f"ERC of {norm}, by strong convexity",
        note=r"The theorem is applied to the ball whose dual exponent is $\nu \ge 2$, which holds "
        "the class.",
    )


PAPER = Paper(
    key="kakade2012",
    citation=Citation("Kakade, Shalev-Shwartz and Tewari", "article", _BIBTEX),
    scope=CLASS_SCOPE,
    note="The statements were checked against the paper's text. They use neither its Table 1, "
    "which omits constants, nor the modulus of its Corollary 10, in which the factor 3 should be "
    "squared.",
    claims=(
        _theorem21(
            "schatten",
            "a Schatten norm",
            "Theorem 11",
            "2*X_dual*sqrt(R*(k_dual - 1)/(T*N))",
            "k_dual <= p_star",
        ),
        _theorem21(
            "l2q", "a (2,q)-norm", "Theorem 13", "2*X_dual*sqrt(R*k_dual/(T*N))", "k_dual <= q_star"
        ),
        _theorem21(
            "l1",
            "the entrywise 1-norm",
            "Lemma 9",
            "2*X_dual*T^(1/k_dual - 1)*sqrt(R*(k_dual - 1)/N)",
        ),
    ),
)
