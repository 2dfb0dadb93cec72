"""Andreas Maurer, Bounds for Linear Multi-Task Learning (2006)."""

from .._claims.hypotheses import ERC
from .._claims.paper import Citation, Paper, Statement, Status, proved
from .._claims.settings import ANY_SIZES, EQUAL_SIZES, erc_bound
from .._claims.variables import CLASS_SCOPE

_BIBTEX = {
    "author": "Maurer, Andreas",
    "title": "Bounds for Linear Multi-Task Learning",
    "journal": "Journal of Machine Learning Research",
    "volume": "7",
    "pages": "117--139",
    "year": "2006",
}

PAPER = Paper(
    key="maurer2006",
    citation=Citation("Maurer", "article", _BIBTEX),
    scope=CLASS_SCOPE,
    note="The statements were checked against the paper's text.",
    claims=(
        erc_bound(
            "erc_s",
            proved("2*sqrt(R*trace_C/N)"),
            ANY_SIZES,
            id="maurer2006.lemma11",
            title="ERC of tasks that share nothing",
            note=r"The paper has $s = \infty$, whose class holds the others, and equal sizes. It "
            "averages the roots of the tasks' traces; this is the root of their average, which is "
            "no smaller.",
        ),
        Statement(
            id="maurer2006.theorem12",
            title="ERC with a shared operator",
            status=Status.PROVED,
            statement=r"\widehat{\mathcal{R}}(\mathcal{F}) \le \frac{2 B}{\sqrt{N}} \min\left\{ a "
            r"\sqrt{\|\mathbf{C}\|_{\mathrm{F}} + \frac{1}{T}}, \sqrt{b} \left( \|\mathbf{C}\|_"
            r"{\mathrm{F}}^2 + \frac{2}{T} \right)^{1/4} \right\}",
            assumptions=(
                r"The class $\mathcal{F}$ holds the functions $\langle A v_t, x \rangle$ of $T$ "
                r"tasks with $N$ points each, where $\|v_t\| \le B$ and the tasks share a "
                r"symmetric operator with $\|A\|_{\mathrm{F}} \le a$ and "
                r"$\|A^2\|_{\mathrm{F}} \le b$.",
                r"Every point has $\|x\| \le 1$, and $\mathbf{C}$ is the mean of $x x^{\top}$ over "
                "all points.",
                ERC,
            ),
            note="This class is not a ball. maurer2006.schatten carries the second bound to one.",
        ),
        erc_bound(
            "erc_schatten",
            proved(
                "2*sqrt(R/(T*N)) * (frobenius_C^2 + 2*x_max^4/T)^(1/4)",
                f"p <= 4/3 and {EQUAL_SIZES}",
            ),
            id="maurer2006.schatten",
            label="from (13) and (14)",
            title="ERC of the trace norm and the Schatten 4/3-norm",
            note="The paper does not print this form. Its (13) and (14) bound the fourth moment of "
            "the Schatten 4-norm of the signed sums, and that norm is dual to the Schatten "
            "4/3-norm. A smaller $p$ gives a smaller ball.",
        ),
    ),
)
