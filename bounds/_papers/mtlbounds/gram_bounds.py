"""Bounds on the ERC that read the Gram matrices. The package `rademacher` computes them."""

import functools

from ..._claims import hypotheses as given
from ..._claims.paper import Statement, Status
from ..li2014.structure import erc_of

_SETTING = (
    given.MULTIPLE_CLASS.replace("$N$ points each", "$N_t$ points"),
    r"$\mathbf{A}_{tj}$ is the Gram matrix of kernel $j$ on task $t$, divided by $N_t^2$.",
    given.ERC,
)
_SPECTRAL = (
    r"$\nu_k(\mathbf{A})$ bounds the $L^k$ norm of $\varepsilon^{\top} \mathbf{A} \varepsilon$ for "
    r"uniform signs, by the eigenvalues of $\mathbf{A}$; any real $k \ge 1$ will do."
)
_UPPER = erc_of("s,r") + r" \le \frac{2 \sqrt{R}}{T} "


def _nested(entry: str) -> str:
    return (
        rf"\Bigl\| \Bigl( \bigl\| ({entry})_j \bigr\|_{{\min\{{r^{{*}}, k\}}}}^{{1/2}} \Bigr)_t "
        r"\Bigr\|_{\min\{s^{*}, 2k\}}"
    )


_from_moments = functools.partial(Statement, status=Status.PROVED, _proof="moments")
_from_slices = functools.partial(_from_moments, _proof="slices")

CLAIMS = (
    _from_moments(
        id="mtlbounds.trace_grams",
        label="trace bound from the Gram matrices",
        title="ERC from the traces",
        statement=_UPPER + r"G^{1/(2k)} " + _nested(r"\operatorname{tr} \mathbf{A}_{tj}"),
        assumptions=(*_SETTING, r"$k \ge 1$ is real, and $G = 2^k \Gamma(k + 1/2) / \sqrt{\pi}$."),
    ),
    _from_moments(
        id="mtlbounds.spectrum",
        label="spectrum bound",
        title="ERC from the eigenvalues",
        statement=_UPPER + _nested(r"\nu_k(\mathbf{A}_{tj})"),
        assumptions=(*_SETTING, _SPECTRAL),
    ),
    _from_moments(
        id="mtlbounds.pooled",
        label="pooled bound",
        title="ERC from the eigenvalues, using that the tasks share the kernel weights",
        statement=_UPPER + r"\bigl\| (\nu_k(\mathbf{B}_j))_j \bigr\|_{\min\{r^{*}, k\}}^{1/2}",
        assumptions=(
            *_SETTING,
            _SPECTRAL,
            r"$\mathbf{B}_j$ is block diagonal with the blocks $(d_t / \|d\|_a)^{a - 1} "
            r"\mathbf{A}_{tj}$, where $a = \min\{s^{*}, 2\}/2$ and $d_t = \|(\operatorname{tr} "
            r"\mathbf{A}_{tj})_j\|_{r^{*}}$. Tasks with $d_t = 0$ are left out.",
        ),
    ),
    _from_moments(
        id="mtlbounds.lower",
        label="lower bound",
        title="ERC from below",
        statement=erc_of("s,r") + r" \ge \frac{2 \sqrt{R}}{T} \Bigl\| \Bigl( \frac{\operatorname"
        r"{tr} \mathbf{A}_t}{\min\{2, 1 + v_t\}} \Bigr)_t^{1/2} \Bigr\|_{s^{*}}",
        assumptions=(
            *_SETTING,
            r"$\mathbf{A}_t = \sum_j \theta_j \mathbf{A}_{tj}$ for any feasible $\theta$, and "
            r"$v_t$ is twice the sum of the squares of its off-diagonal entries, divided by "
            r"$(\operatorname{tr} \mathbf{A}_t)^2$.",
        ),
    ),
    _from_slices(
        id="mtlbounds.slice",
        label="slice bound",
        title="ERC from the moments given the sum of each task's signs",
        statement=_UPPER + r"\mathrm{E} \bigl\| (Y_t)_t \bigr\|_{s^{*}}",
        assumptions=(
            *_SETTING,
            r"The $Y_t \ge 0$ are independent, and $\mathrm{E} (Y_t - a)_+ \ge \mathrm{E} "
            r"(X_t - a)_+$ for all $a \ge 0$, where $X_t^2 = \|(\varepsilon^{\top} "
            r"\mathbf{A}_{tj} \varepsilon)_j\|_{r^{*}}$ for uniform signs.",
        ),
        note="The proof builds such laws from the first two moments of the forms given the sum of "
        "the signs. The value reported is the least of this and of two bounds proved beside it, "
        r"which pool the tasks and interpolate in $s$.",
    ),
    _from_slices(
        id="mtlbounds.slice_lower",
        label="lower slice bound",
        title="ERC from below, given the sum of each task's signs",
        statement=erc_of("s,r") + r" \ge \frac{2 \sqrt{R}}{T} \mathrm{E} \Bigl\| \Bigl( \frac"
        r"{m_t^3}{m_t^2 + v_t} \Bigr)_t^{1/2} \Bigr\|_{s^{*}}",
        assumptions=(
            *_SETTING,
            r"$m_t$ and $v_t$ are the mean and the variance of $\sum_j \theta_j \varepsilon_t^"
            r"{\top} \mathbf{A}_{tj} \varepsilon_t$ given $|\sum_i \varepsilon_{ti}|$, for uniform "
            r"signs and any feasible $\theta$. A term with $m_t = 0$ is 0.",
        ),
        note="The value reported is the greater of this and mtlbounds.lower.",
    ),
)
