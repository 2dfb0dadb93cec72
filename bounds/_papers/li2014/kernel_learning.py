"""Chapter 2: the ERC of one task with learned kernel weights."""

import functools

from ..._claims import hypotheses as given
from ..._claims.paper import Case, Inequality, Region, Status, Variable, proved

_LETTERS = r"The letters are those of chapter 4: the printed radius is $\sqrt{R}$ and $p$ is $r$."
_MOMENT_SCOPE = (
    Variable("p", "p", "order of the moment", 1),
    Variable("S", "S", "sum of the squared norms"),
)
_one_task = functools.partial(Inequality, quantity="erc")

CLAIMS = (
    Inequality(
        id="li2014.theorem6",
        title="Moments of a signed sum of vectors",
        quantity="moment",
        _scope=_MOMENT_SCOPE,
        cases=(proved("(p*S)^(p/2)"),),
        assumptions=(given.VECTORS,),
        note=r"For large $p$ the constant $p$ can be about $p/\mathrm{e}$.",
        correction="mtlbounds.li_theorem6",
    ),
    _one_task(
        id="li2014.equation2_46",
        title="ERC of one task, from the traces",
        cases=(proved("2*sqrt(R)/N * sqrt(2*r_star*trace)", "trace > 0"),),
        assumptions=(
            given.ONE_TASK_CLASS,
            r"$\kappa$ is the $r^{*}$-norm of the traces of the Gram matrices.",
            given.ERC,
        ),
        note=f"{_LETTERS} (2.47) is Theorem 6.",
    ),
    _one_task(
        id="li2014.equation2_48",
        title="ERC of one task with learned kernel weights",
        cases=(
            Case(
                "2*sqrt(R)/N * sqrt(2*r_star*M^(1/r_star))",
                regions=(
                    Region(Status.PROVED, "N == 1 or r == 1"),
                    Region(Status.REFUTED, "N > 2*r_star"),
                    Region(Status.REFUTED, "M >= 2^(N - 1) and N^2 > 2*r_star*M^(1/r_star)"),
                ),
            ),
        ),
        assumptions=given.ONE_TASK,
        note=r"The traces contribute $\sqrt{N}$, which is missing in the copy we checked; identity "
        f"Gram matrices exceed the bound. {_LETTERS}",
        correction="mtlbounds.li_equation2_48",
        counterexamples=("eq2_48",),
    ),
    _one_task(
        id="li2014.equation2_49",
        title="ERC of one task, logarithmic in the number of kernels",
        cases=(
            Case(
                "2*sqrt(R)/N * sqrt(2*e*log(M))",
                "M >= 2 and r_star >= log(M)",
                regions=(
                    Region(Status.PROVED, "N == 1"),
                    Region(Status.REFUTED, "N*M^(1/r_star) > 2*e*log(M)"),
                    Region(Status.REFUTED, "M >= 2^(N - 1) and N^2 > 2*e*log(M)"),
                ),
            ),
        ),
        assumptions=given.ONE_TASK,
        note=r"The text states it at $r^{*} = \ln M$, and a larger $r^{*}$ shrinks the class. It "
        rf"lacks the same $\sqrt{{N}}$ as (2.48). {_LETTERS}",
        correction="mtlbounds.li_equation2_49",
        counterexamples=("eq2_49",),
    ),
)
