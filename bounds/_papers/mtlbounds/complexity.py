"""Closed-form bounds on the ERC of F_s and F_{s,r}."""

import functools

from ..._claims.hypotheses import MULTIPLE, SINGLE
from ..._claims.paper import Inequality, proved
from ..li2014.complexity import TASKS_AND_KERNELS

_several_kernels = functools.partial(Inequality, quantity="erc_sr", assumptions=MULTIPLE)
_TAU = (("rho", "2*log(T)"), ("tau", "min(s_star, rho)"))

CLAIMS = (
    Inequality(
        id="mtlbounds.li_theorem10",
        label="repair of Li's Theorem 10",
        title="ERC with one kernel",
        quantity="erc_s",
        cases=(
            proved("2/(T*sqrt(N)) * sqrt(tau*R*T^(2/s_star))", "T >= 3", _TAU),
            proved("2/(T*sqrt(N)) * sqrt(R*max(T, tau*T^(2/s_star)))", "T <= 2", _TAU),
        ),
        assumptions=SINGLE,
        note=r"It is the printed bound for $T \ge 3$, and for $T = 2$ wherever that is proved. "
        r"It rises with $s$. At $T = 1$ it is the constant $2 \sqrt{R/N}$, which is at most the "
        "printed bound.",
        _proof="repairs",
    ),
    _several_kernels(
        id="mtlbounds.li_corollary1",
        label="repair of Li's Corollary 1",
        title="ERC with learned kernel weights, for all s and r",
        cases=(
            proved(
                "2/(T*sqrt(N)) * sqrt(tau*R*T^(2/min(s_star, tau))*M^(2/min(2*r_star, tau)))",
                definitions=(
                    ("tau_1", "min(s_star, 2*log(T))"),
                    ("tau_2", "2*min(r_star, log(M))"),
                    ("tau_3", "min(s_star, 2*r_star, 2*log(M*T))"),
                    ("tau", "max(1, tau_1, tau_2, tau_3)"),
                ),
            ),
        ),
        note=r"Every $\tau \ge 1$ is valid and this one is the best. So it rises with $s$, and "
        "is never above Theorem 13. It equals the printed first branch wherever "
        r"$2 r^{*} \le s^{*} \le 2 \ln T$.",
        _proof="repairs",
    ),
    _several_kernels(
        id="mtlbounds.li_corollary1_tau",
        label="second branch of Li's Corollary 1, as its proof reads",
        title="ERC with learned kernel weights, for r near 1",
        cases=(
            proved(
                "2/(T*sqrt(N)) * sqrt(tau*R*T^(2/s_star)*M^(2/tau))",
                "r_star >= log(M*T) and M >= 2",
                TASKS_AND_KERNELS,
            ),
        ),
        _proof="repairs",
    ),
    _several_kernels(
        id="mtlbounds.trace",
        label="trace bound",
        title="ERC for all s and r, with Gaussian constants",
        cases=(
            proved(
                "2/(T*sqrt(N)) * sqrt(R*G^(1/k)*T^(2/min(s_star, 2*k))*M^(1/min(r_star, k)))",
                definitions=(
                    ("k_1", "min(s_star/2, 1/4 + log(T))"),
                    ("k_2", "min(r_star, 1/4 + log(M))"),
                    ("k_3", "min(s_star/2, r_star, 1/4 + log(M*T))"),
                    ("k", "max(1, k_1, k_2, k_3)"),
                    ("G", "2^k*Gamma(k + 1/2)/sqrt(pi)"),
                ),
            ),
        ),
        note=r"Every $k \ge 1$ gives a valid bound, and this one is close to the best. With one "
        r"kernel and $s \ge 2$, identity Gram matrices attain it.",
        sharpness=("trace_identity",),
        _also_one_kernel=True,
        _proof="moments",
    ),
)
