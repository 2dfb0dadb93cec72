"""Chapter 4: the bounds on the ERC of F_s and F_{s,r}."""

from ..._claims.hypotheses import MULTIPLE, SINGLE
from ..._claims.paper import Case, Inequality, Region, Status, proved

TAU = ("tau", "dual(max(s, dual(rho)))")
_TASKS_ONLY = (("rho", "2*log(T)"), TAU)
TASKS_AND_KERNELS = (("rho", "2*log(M*T)"), TAU)

# Where Theorem 10 is proved. With two tasks, that is where rho T^(2/s*) is at least 2.
_THEOREM10 = "T == 1 or T >= 3 or s_star <= rho/log(2/rho)"
_TWO_TASKS = "T == 2 and s <= 1.036"
# The condition at tau = 1 follows from that at tau, and decides the status when s is left out.
_ALL_PATTERNS = "M^(2/r_star) < 1 + floor(log2(M)/T)"

CLAIMS = (
    Inequality(
        id="li2014.theorem10",
        title="ERC with one kernel",
        quantity="erc_s",
        cases=(
            Case(
                "2/(T*sqrt(N)) * sqrt(tau*R*T^(2/s_star))",
                definitions=_TASKS_ONLY,
                regions=(
                    Region(Status.PROVED, _THEOREM10),
                    Region(Status.REFUTED, _TWO_TASKS),
                ),
            ),
        ),
        assumptions=SINGLE,
        note=r"It is true as printed for every $T \ge 3$, by a proof of this project: for "
        r"$s < \rho^{*}$ the printed one places one ball inside a smaller one. Two tasks of two "
        r"points exceed the bound by 2.5 per cent at $s = 1$. No violation can exceed the factor "
        r"$1/\sqrt{\ln 2}$.",
        _proof="theorem10",
        correction="mtlbounds.li_theorem10",
        counterexamples=("thm10",),
    ),
    Inequality(
        id="li2014.theorem13",
        title="ERC with learned kernel weights",
        quantity="erc_sr",
        cases=(proved("2/(T*sqrt(N)) * sqrt(R*s_star*T^(2/s_star)*M^max(1/r_star, 2/s_star))"),),
        assumptions=MULTIPLE,
        note="It is loose, and infinite at $s = 1$.",
        correction="mtlbounds.trace",
    ),
    Inequality(
        id="li2014.corollary1",
        title="ERC with learned kernel weights, in two ranges of r",
        quantity="erc_sr",
        cases=(
            Case(
                "2/(T*sqrt(N)) * sqrt(tau*R*T^(2/s_star)*M^(1/r_star))",
                "r_star <= log(T)",
                _TASKS_ONLY,
                (
                    Region(Status.PROVED, "2*r_star <= s_star <= rho"),
                    Region(Status.PROVED, "M == 1 or r == inf"),
                    Region(Status.REFUTED, "M >= 2 and s == inf and r < inf"),
                    Region(Status.REFUTED, "T == 8 and M == 2 and r == 2 and s >= 24"),
                ),
            ),
            Case(
                "2/(T*sqrt(N)) * sqrt(tau*R*T^(2/s_star)*M^(2/r_star))",
                "r_star >= log(M*T)",
                TASKS_AND_KERNELS,
                (
                    Region(Status.PROVED, "M >= 2 and r_star <= tau"),
                    Region(Status.PROVED, f"M == 1 and ({_THEOREM10})"),
                    Region(Status.REFUTED, "M >= 2 and s == inf and r == 1"),
                    Region(Status.REFUTED, f"{_ALL_PATTERNS} and tau*{_ALL_PATTERNS}"),
                    Region(Status.REFUTED, f"M == 1 and {_TWO_TASKS}"),
                ),
            ),
        ),
        assumptions=MULTIPLE,
        note=r"The proof of the first branch needs $2 r^{*} \le s^{*}$, and with several "
        r"kernels and a finite $r$ the branch fails for all large enough $s$. The power "
        r"$M^{2/r^{*}}$ of the second may be a misprint for "
        r"$M^{2/\tau}$ in the copy we checked; that reading is proved for $M \ge 2$, as "
        r"mtlbounds.li_corollary1_tau, and only it is monotone in $s$, as the text says. The "
        "refuted ranges are not exhaustive: parts of the open range next to them fail too.",
        correction="mtlbounds.li_corollary1",
        counterexamples=(
            "cor1_branch1_T3",
            "cor1_branch1_T8",
            "cor1_branch2",
            "cor1_branch2_T1",
            "thm10",
        ),
    ),
)
