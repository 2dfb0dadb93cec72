"""Chapter 2: from the Rademacher complexity to the error."""

from typing import Any

from ..._claims import hypotheses as given
from ..._claims.paper import Case, Inequality, Region, Status

_MISPRINT = (Region(Status.MISPRINT),)
_INVERTED = (
    r"In the copy we checked the Lipschitz constant is $\gamma$, where the formula needs "
    r"$1/\gamma$. Read literally it is proved for $\gamma \le 1$ and fails for large $\gamma$."
)


def _both_forms(
    number: int, formulas: tuple[str, str], hypotheses: tuple[str, ...], title: str, **fields: Any
) -> tuple[Inequality, Inequality]:
    """A theorem's bound by the empirical complexity, and its bound by the expected one."""
    misprinted = "counterexamples" in fields
    regions = _MISPRINT if misprinted else (Region(Status.PROVED),)
    empirical = Inequality(
        id=f"li2014.theorem{number}",
        title=f"{title}, from the ERC",
        cases=(Case(formulas[0], regions=regions),),
        assumptions=(*hypotheses, given.COMPLEXITY, given.ERC, given.UNIFORMLY),
        correction=f"mtlbounds.li_theorem{number}",
        **fields,
    )
    expected = Inequality(
        id=f"li2014.theorem{number}_expected",
        label=f"Theorem {number}, second form",
        title=f"{title}, from the expected complexity",
        cases=(Case(formulas[1], regions=regions),),
        assumptions=(*hypotheses, given.MEAN_COMPLEXITY, given.ERC, given.UNIFORMLY),
        note=_INVERTED if misprinted else "",
        correction=f"mtlbounds.li_theorem{number}_expected" if misprinted else None,
        quantity=empirical.quantity,
    )
    return empirical, expected


CLAIMS = (
    *_both_forms(
        1,
        ("R_emp + erc + sqrt(9*log(1/delta)/(2*N))", "R_emp + rc + sqrt(log(1/delta)/(2*N))"),
        (given.ONE_SAMPLE, given.UNIT_RANGE),
        title="Mean of a bounded function",
        quantity="mean",
        note="The 9 can be 4.",
    ),
    Inequality(
        id="li2014.lemma1",
        title="Contraction",
        quantity="contracted_erc",
        cases=(Case("1/gamma * erc", regions=_MISPRINT),),
        assumptions=(r"$\psi$ has the Lipschitz constant $\gamma$.", given.COMPLEXITY, given.ERC),
        note=_INVERTED,
        correction="mtlbounds.li_lemma1",
        counterexamples=("lemma1",),
    ),
    *_both_forms(
        2,
        (
            "R_emp + 1/gamma*erc + sqrt(9*log(1/delta)/(2*N))",
            "R_emp + 1/gamma*rc + sqrt(log(1/delta)/(2*N))",
        ),
        (given.ONE_SAMPLE, given.margin_loss(r"\gamma")),
        title="Error of a classifier",
        quantity="error",
        note=_INVERTED,
        counterexamples=("thm2_thm7",),
    ),
    Inequality(
        id="li2014.theorem4",
        title="Error of a support vector machine",
        quantity="error_via_erc",
        cases=(
            Case(
                "R_emp + 2/N*sqrt(R*trace) + sqrt(9*log(1/delta)/(2*N))",
                regions=(Region(Status.REFUTED),),
            ),
        ),
        assumptions=(
            given.ONE_SAMPLE,
            r"$\mathcal{F}$ holds the functions $\langle w, \phi \rangle + b$ with $\|w\|^2 \le R$ "
            "and any real $b$.",
            given.HINGE,
            given.ERC,
            given.UNIFORMLY,
        ),
        note=r"A free $b$ makes the ERC infinite, which refutes the second inequality. The theorem "
        r"is proved for $b = 0$. With a free $b$, the inequality between its two ends is open. "
        r"The printed radius is $\sqrt{R}$ here.",
        correction="mtlbounds.li_theorem4",
        counterexamples=("thm4_bias",),
    ),
    *_both_forms(
        7,
        (
            "R_emp + 1/gamma*erc + sqrt(9*log(2/delta)/(2*T*N))",
            "R_emp + 1/gamma*rc + sqrt(log(2/delta)/(2*T*N))",
        ),
        (given.TASK_SAMPLES, given.margin_loss(r"\gamma")),
        title="Error of a multi-task classifier",
        quantity="error",
        note=f"{_INVERTED} Independence across tasks is needed and is not printed; tasks that "
        "share points are not covered.",
        counterexamples=("thm2_thm7",),
    ),
)
