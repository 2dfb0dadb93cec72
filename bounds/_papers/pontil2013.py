"""Pontil and Maurer, Excess Risk Bounds for Multitask Learning with Trace Norm Regularization."""

from .._claims.paper import Citation, Paper, proved
from .._claims.settings import ANY_SIZES, erc_bound
from .._claims.variables import CLASS_SCOPE

_BIBTEX = {
    "author": "Pontil, Massimiliano and Maurer, Andreas",
    "title": "Excess Risk Bounds for Multitask Learning with Trace Norm Regularization",
    "booktitle": "JMLR: Workshop and Conference Proceedings",
    "volume": "30",
    "year": "2013",
}

PAPER = Paper(
    key="pontil2013",
    citation=Citation("Pontil and Maurer", "inproceedings", _BIBTEX),
    scope=CLASS_SCOPE,
    note="Proposition 6 was checked against the paper's text, in a copy that names Maurer first.",
    claims=(
        erc_bound(
            "erc_schatten",
            proved(
                "2*sqrt(R/(T*N)) * (sqrt(lambda_max) + x_max*sqrt(2*(log(min(N_all, d)) + 1)/T))",
                "p == 1",
            ),
            ANY_SIZES,
            id="pontil2013.proposition6",
            title="ERC of the trace norm",
            note=r"The paper's radius is $B \sqrt{T}$, so that $R = B^2 T$.",
        ),
    ),
)
