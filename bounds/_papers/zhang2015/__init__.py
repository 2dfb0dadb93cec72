"""Yu Zhang, Multi-Task Learning and Algorithmic Stability (2015): the statements as printed."""

from pathlib import Path

from ..._claims.paper import Citation, Paper, claims_in
from ..._claims.variables import DELTA, EMPIRICAL, Variable

_BIBTEX = {
    "author": "Zhang, Yu",
    "title": "Multi-Task Learning and Algorithmic Stability",
    "booktitle": "Proceedings of the AAAI Conference on Artificial Intelligence",
    "year": "2015",
}
_SCOPE = (
    Variable("m", "m", "number of tasks", 1, whole=True),
    Variable("n0", "n_0", "points per task", 1),
    Variable("kappa", r"\kappa", "bound on the norm of a feature vector", ends="()"),
    Variable("sigma", r"\sigma", "Lipschitz constant of the training loss", ends="()"),
    Variable("sigma_eval", r"\sigma_{\mathrm{e}}", "Lipschitz constant of the evaluated loss"),
    Variable("eta", r"\eta", "bound on the loss of the prediction 0"),
    Variable("alpha", r"\alpha", "weight of the trace norm"),
    Variable("beta", r"\beta", "weight of the second penalty"),
    Variable("gamma", r"\gamma", "weight of the Frobenius penalty on the parts"),
    Variable("lambda1", r"\lambda_1", "largest eigenvalue of the task covariance", ends="()"),
    Variable("mu", r"\mu", "reciprocal weight of a single task's penalty", ends="()"),
    Variable("Q", "Q", "coupling constant of the regularizer", ends="()"),
    Variable("tau", r"\tau", "stability coefficient", ends="[]"),
    Variable("M", "M", "bound on the loss", ends="[]"),
    DELTA,
    EMPIRICAL,
)

PAPER = Paper(
    key="zhang2015",
    citation=Citation("Zhang", "inproceedings", _BIBTEX),
    scope=_SCOPE,
    claims=claims_in(__name__, "generalization", "models", "remarks"),
    examples=Path(__file__).parent,
)
