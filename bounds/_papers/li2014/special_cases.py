"""Chapter 4: the special cases and the rates that the text derives from its bounds."""

import functools
from typing import Any

from ..._claims import hypotheses as given
from ..._claims.paper import Case, Inequality, Region, Statement, Status, proved
from .structure import erc_of

_SMALL = "r_star <= log(T)"
_LARGE = "r_star >= log(M*T) and M*T >= 2"


def _special(name: str, title: str, case: Case, **fields: Any) -> Inequality:
    single = "r_star" not in case.condition  # each case of Corollary 1 is for a range of r*
    return Inequality(
        id=f"li2014.{name}",
        label=f"special case of {'Theorem 10' if single else 'Corollary 1'}",
        title=title,
        quantity="erc_s" if single else "erc_sr",
        cases=(case,),
        _special_case=True,
        assumptions=given.SINGLE if single else given.MULTIPLE,
        **fields,
    )


def _rate(name: str, title: str, index: str, rate: str, where: str, **fields: Any) -> Statement:
    return Statement(
        id=f"li2014.rate_{name}",
        label="a rate of chapter 4",
        title=title,
        statement=rf"{erc_of(index)} = \mathcal{{O}}\left({rate}\right)",
        assumptions=(*(given.MULTIPLE if "," in index else given.SINGLE), where),
        **fields,
    )


_proved_rate = functools.partial(_rate, status=Status.PROVED)

CLAIMS = (
    _special("theorem10_sinf", "ERC with one kernel at s = inf", proved("2*sqrt(R/N)", "s == inf")),
    _special(
        "theorem10_rho",
        "ERC with one kernel at s = rho*",
        proved("2/(T*sqrt(N)) * sqrt(2*e*R*log(T))", "T >= 2 and s_star == 2*log(T)"),
    ),
    _special(
        "theorem10_s1",
        "ERC with one kernel at s = 1",
        Case(
            "2/(T*sqrt(N)) * sqrt(2*R*log(T))",
            "s == 1",
            regions=(Region(Status.REFUTED, "T <= 2"), Region(Status.PROVED)),
        ),
        note=r"The text means $T \ge 2$; at $T = 1$ the formula is 0. It is true as printed "
        r"for every $T \ge 3$.",
        _proof="theorem10",
        correction="mtlbounds.li_theorem10",
        counterexamples=("thm10", "thm10_T1_display"),
    ),
    _special(
        "corollary1_branch1_rho",
        "ERC for small r* at s = rho*",
        proved(
            "2/(T*sqrt(N)) * sqrt(2*e*R*M^(1/r_star)*log(T))", f"{_SMALL} and s_star == 2*log(T)"
        ),
    ),
    _special(
        "corollary1_branch1_s1",
        "ERC for small r* at s = 1",
        Case(
            "2/(T*sqrt(N)) * sqrt(2*R*M^(1/r_star)*log(T))",
            f"{_SMALL} and s == 1",
            regions=(Region(Status.PROVED, "M == 1 or r == inf"),),
        ),
        note=r"With one kernel or $r = \infty$ it is Theorem 10 for $T \ge 3$. Otherwise it shares "
        "the gap in that theorem's printed proof.",
        correction="mtlbounds.li_corollary1",
    ),
    _special(
        "corollary1_branch2_rho",
        "ERC for large r* at s = rho*",
        proved("2/(T*sqrt(N)) * sqrt(2*e*R*log(M*T))", f"{_LARGE} and s_star == 2*log(M*T)"),
    ),
    _special(
        "corollary1_branch2_s1",
        "ERC for large r* at s = 1",
        Case(
            "2/(T*sqrt(N)) * sqrt(2*R*M^(1/log(M*T))*log(M*T))",
            f"{_LARGE} and s == 1",
            regions=(Region(Status.PROVED, "M >= 2 or T >= 3"), Region(Status.REFUTED)),
        ),
        note="With one kernel it is Theorem 10 at $s = 1$.",
        correction="mtlbounds.li_corollary1",
        counterexamples=("thm10",),
    ),
    _rate(
        "tasks",
        "Rate in T with one kernel and s > 1",
        "s",
        r"\frac{1}{T^{s} \sqrt{N}}",
        r"$R$ and $1 < s < \infty$ are fixed.",
        status=Status.MISPRINT,
        note=r"The copy we checked has $T^{s}$, where Theorem 10 and the text after Theorem 13 "
        r"give $T^{1/s}$.",
        correction="li2014.rate_tasks_kernels",
    ),
    _proved_rate(
        "tasks_kernels",
        "Rate in T with any fixed kernels and s > 1",
        "s,r",
        r"\frac{1}{T^{1/s} \sqrt{N}}",
        r"$R$, $M$, $r$ and $s > 1$ are fixed.",
    ),
    _proved_rate(
        "sparse",
        "Rate in T with one kernel and s near 1",
        "s",
        r"\frac{\sqrt{\ln T}}{T \sqrt{N}}",
        r"$R$ is fixed, $T \ge 2$ and $s^{*} \ge 2 \ln T$.",
    ),
    _proved_rate(
        "kernels",
        "Rate in M at s = 1",
        "1,r",
        r"\sqrt{M^{1/r^{*}}}",
        r"$R$, $T$, $N$ and $r$ are fixed.",
        note="The text reads it off Theorem 13, which is infinite at $s = 1$. It holds all the "
        r"same, as $\widehat{\mathcal{R}} \le 2 \sqrt{R M^{1/r^{*}}}$ on every sample.",
    ),
    _proved_rate(
        "branch1",
        "Rate in T and M for small r* and s near 1",
        "s,r",
        r"\frac{\sqrt{M^{1/r^{*}} \ln T}}{T \sqrt{N}}",
        r"$R$ is fixed, $r^{*} \le \ln T$ and $s^{*} \ge 2 \ln T$.",
    ),
    _proved_rate(
        "branch2",
        "Rate in T and M for large r* and s near 1",
        "s,r",
        r"\frac{\sqrt{\ln (M T)}}{T \sqrt{N}}",
        r"$R$ is fixed, $M T \ge 2$, $r^{*} \ge \ln (M T)$ and $s^{*} \ge 2 \ln (M T)$.",
    ),
)
