"""Repairs of the statements in Li's chapters 2 and 5, and of Lemma 3."""

from typing import Any

from ..._claims import hypotheses as given
from ..._claims.paper import Case, Inequality, Statement, Status, proved
from ..li2014 import foundations, kernel_learning
from ..li2014.structure import erc_of
from ..li2014.training import LINEAR_STEP, MIN_MAX

_PRINTED = {bound.id: bound for bound in (*foundations.CLAIMS, *kernel_learning.CLAIMS)}
_LIPSCHITZ = r"Lipschitz constant $\gamma$", r"Lipschitz constant $1/\gamma$"


def _repair(
    name: str, *cases: Case, mend: tuple[str, str] = _LIPSCHITZ, **fields: Any
) -> Inequality:
    """A printed bound with another formula, and with one phrase of its hypotheses replaced."""
    printed = _PRINTED[f"li2014.{name}"]
    kind = "sharper form" if printed.status == "proved" else "repair"
    return Inequality(
        id=f"mtlbounds.li_{name}",
        label=f"{kind} of Li's {printed.label}",
        title=printed.title,
        _scope=printed._scope,
        cases=cases,
        assumptions=tuple(sentence.replace(*mend) for sentence in printed.assumptions),
        **{"quantity": printed.quantity, "_proof": "repairs", **fields},
    )


CLAIMS = (
    _repair("theorem1", proved("R_emp + erc + sqrt(2*log(1/delta)/N)")),
    _repair("lemma1", proved("1/gamma * erc")),
    _repair("theorem2", proved("R_emp + 1/gamma*erc + sqrt(2*log(1/delta)/N)")),
    _repair("theorem2_expected", proved("R_emp + 1/gamma*rc + sqrt(log(1/delta)/(2*N))")),
    _repair(
        "theorem4",
        proved("R_emp + 2/N*sqrt(R*trace) + sqrt(2*log(1/delta)/N)"),
        mend=("any real $b$", "$b = 0$"),
        quantity="error",
        note="mtlbounds.margin covers a trained bias.",
    ),
    _repair("theorem7", proved("R_emp + 1/gamma*erc + sqrt(2*log(1/delta)/(T*N))")),
    _repair("theorem7_expected", proved("R_emp + 1/gamma*rc + sqrt(log(1/delta)/(2*T*N))")),
    _repair(
        "theorem6",
        proved("S^(p/2)", "p <= 2"),
        proved("(2*S)^(p/2)*Gamma((p + 1)/2)/sqrt(pi)", "p > 2"),
        note="The constants are those of Haagerup's Khintchine inequality, and are the best.",
        _proof="moments",
    ),
    _repair("equation2_48", proved("2*sqrt(R/N) * sqrt(2*r_star*M^(1/r_star))")),
    _repair(
        "equation2_49", proved("2*sqrt(R/N) * sqrt(2*e*log(M))", "M >= 2 and r_star >= log(M)")
    ),
    Statement(
        id="mtlbounds.li_lemma3",
        label="repair of Li's Lemma 3",
        title="The ERC with learned kernel weights is a mean of suprema",
        status=Status.PROVED,
        statement=erc_of("s,r") + r" = \frac{2 \sqrt{R}}{T N}\, \mathrm{E} \max_{\theta} \Bigl\| "
        r"\Bigl( \sum_j \theta_j u_{tj} \Bigr)_t^{1/2} \Bigr\|_{s^{*}}",
        assumptions=(given.MULTIPLE_CLASS, given.FORMS, given.ERC),
        _proof="moments",
    ),
    Statement(
        id="mtlbounds.li_proposition2",
        label="repair of Li's Proposition 2",
        title="A linear function on a mixed-norm ball",
        status=Status.PROVED,
        statement=r"\sum_t c_t^{\top} \hat{\theta}_t = -a\, \bigl\| (\|\tilde{c}_t\|_{p^{*}})_t "
        r"\bigr\|_{q^{*}}",
        assumptions=(LINEAR_STEP,),
        note="The minimizer is the case of equality in both uses of duality of norms.",
        _proof="repairs",
    ),
    Statement(
        id="mtlbounds.algorithm1",
        label="stopping rule for Li's Algorithm 1",
        title="Every step brackets the optimum",
        status=Status.PROVED,
        statement=r"\hat{\omega} \le \min V \le V(\theta)",
        assumptions=MIN_MAX,
        note="It holds with ties too, so the gap certifies any point that the algorithm reaches.",
        _proof="repairs",
    ),
)
