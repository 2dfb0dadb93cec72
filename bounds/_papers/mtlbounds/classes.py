"""Bounds on the ERC of classes other than Li's. The package `rademacher` computes them."""

from ..._claims.paper import Statement, Status

_SETTING = (
    r"Task $t$ has $N_t$ points. $\mathbf{G}$ is the $T \times d$ matrix with the rows "
    r"$\sum_i \varepsilon_{ti} y_{ti}$, where $y_{ti} = 2 \phi(x_{ti}) / (T N_t)$.",
    r"$\mathcal{E}$ is the ERC of the class at $R = 1$; at any other "
    r"$R$ it is $\sqrt{R}$ times that.",
)
_C = r"$c_{tk}$ is the variance of $G_{tk}$, and $Y_k$ the squared length of column $k$."
_H = r"$h(V) = (\mathrm{E} V \max\{1/2, (\mathrm{E} V)^2 / \mathrm{E} V^2\})^{1/2}$."
_SHIFT = (
    r"$\operatorname{sh}(\mathbf{H}) = \min_{a \ge 0} a + (\mathrm{E} \|\mathbf{H} - \mathrm{E} "
    r"\mathbf{H}\|_F^2 + \|(\mu - a)_{+}\|^2)^{1/2}$, for the eigenvalues $\mu$ of $\mathrm{E} "
    r"\mathbf{H}$."
)
_MAXIMUM = (
    r"$\operatorname{mm}(c) = \min_{n \le 40} (\sum_k \mathrm{E} "
    r"(\sum_t c_{tk} g_t^2)^n)^{1/(2n)}$,"
    r" for independent standard Gaussian $g_t$."
)
_NODES = (
    r"$u_2 = (\mathrm{E} \|\mathbf{G}\|_F^2)^{1/2}$. Between the "
    r"nodes 2, 4 and $\infty$, $\ln u_a$ "
    r"is linear in $1/a$."
)
_PARTS = r"$\mathcal{E}_1$ and $\mathcal{E}_2$ are the ERCs of the two unit balls."
_DOMINATES = (
    r"The norm is at least the Frobenius norm, and its unit ball has the ERC $\mathcal{E}_1$."
)
_FROBENIUS = r"(\mathrm{E} \|\mathbf{G}\|_F^2)^{1/2}"


def _claim(name: str, label: str, statement: str, *assumptions: str) -> Statement:
    return Statement(
        id=f"mtlbounds.{name}",
        label=label,
        title=label[0].upper() + label[1:],
        statement=statement,
        assumptions=(*_SETTING, *assumptions),
        status=Status.PROVED,
        _proof="classes",
    )


def _pair(name: str, of: str, upper: str, lower: str, *assumptions: str) -> list[Statement]:
    return [
        _claim(name, f"upper bound for {of}", rf"\mathcal{{E}} \le {upper}", *assumptions),
        _claim(
            f"{name}_lower", f"lower bound for {of}", rf"\mathcal{{E}} \ge {lower}", *assumptions
        ),
    ]


CLAIMS = (
    *_pair(
        "schatten",
        "Schatten balls",
        r"u_{p^{*}}",
        r"\max\{ \|(h(Y_k))_k\|_{a}, \mathcal{E}_{\mathrm{rows}}, \min\{T, d\}^{1/a - 1/2} "
        r"h(\|\mathbf{G}\|_F^2) \}",
        r"$u_4^4 = \mathrm{E} \|\mathbf{G} \mathbf{G}^{\top}\|_F^2$, and $u_\infty^2$ is the least "
        r"of $\operatorname{sh}(\mathbf{G} \mathbf{G}^{\top})$, "
        r"$\operatorname{sh}(\mathbf{G}^{\top} "
        r"\mathbf{G})$ and $u_2^2$. For $p^{*} < 2$, $u_{p^{*}}$ is the $\ell_{p^{*}}$ norm of the "
        r"roots of the eigenvalues of the mean of either product.",
        _NODES,
        _SHIFT,
        r"$a = \max\{p^{*}, 2\}$, $Y_k$ is the squared length of column $k$ in any orthonormal "
        r"basis, and $\mathcal{E}_{\mathrm{rows}}$ is the ERC of Li's class at $s = \min\{p, 2\}$.",
        _H,
    ),
    _claim(
        "class_inclusion",
        "bound for Schatten balls by Li's class",
        r"\mathcal{E} \le \mathcal{E}_{\mathrm{rows}}",
        r"The class is the Schatten ball of order $p$, and "
        r"$\mathcal{E}_{\mathrm{rows}}$ is the ERC "
        r"of Li's class at $s = \max\{p, 2\}$, or any upper bound on it.",
    ),
    *_pair(
        "low_rank",
        "weights of low rank",
        r"\min\{\mathcal{E}_2, \sqrt{k} \mathcal{E}_1\}",
        r"\max\{\mathcal{E}_1, \min\{1, k / \min\{T, d\}\}^{1/2} \mathcal{E}_2, "
        r"\mathrm{E} \|\mathbf{G} V\|_F\}",
        r"The class has $\|W\|_F \le 1$ and a rank of at most $k$. $\mathcal{E}_p$ is the ERC of "
        r"the Schatten ball of order $p$, and $V$ holds the top $k$ eigenvectors of "
        r"$\mathrm{E} \mathbf{G}^{\top} \mathbf{G}$.",
    ),
    *_pair(
        "feature_groups",
        "balls of feature groups",
        r"u_{q^{*}}",
        r"\|(h(Y_k))_k\|_{q^{*}}",
        _C,
        r"$u_4^4 = \sum_k \mathrm{E} Y_k^2$, and $u_\infty$ is the "
        r"lesser of $\operatorname{mm}(c)$ "
        r"and $\operatorname{sh}(\operatorname{diag} Y)^{1/2}$. For $q^{*} < 2$, $u_{q^{*}} = "
        r"\|((\mathrm{E} Y_k)^{1/2})_k\|_{q^{*}}$.",
        _NODES,
        _SHIFT,
        _MAXIMUM,
        _H,
    ),
    *_pair(
        "l1",
        "the entrywise l1 ball",
        r"\operatorname{mm}(c')",
        r"\mathrm{E} \max_t |G_{t k(t)}|",
        _C,
        r"$c'$ is $c$ laid out as one row, and $k(t)$ is the feature of largest $c_{tk}$. The mean "
        r"is bounded from below as for Li's class at $s = 1$.",
        _MAXIMUM,
    ),
    *_pair(
        "linf1",
        "the shared part of the dirty model",
        r"\operatorname{mm}\bigl( (\sqrt{c_{tk}} \textstyle\sum_u \sqrt{c_{uk}})_{tk} \bigr)",
        r"\max_k \sum_t h(G_{tk}^2)",
        r"The class has $\sum_k \max_t |W_{tk}| \le 1$.",
        _C,
        _MAXIMUM,
        _H,
    ),
    *_pair(
        "ellipsoid",
        "task-covariance ellipsoids",
        r"(\mathrm{E} V)^{1/2}",
        r"h(V)",
        r"The class has $\operatorname{tr}(W^{\top} \Omega^{-1} W) \le 1$, and $V = "
        r"\operatorname{tr}(\mathbf{G}^{\top} \Omega \mathbf{G})$.",
        _H,
    ),
    *_pair(
        "class_sum",
        "sums of two balls",
        r"\alpha \mathcal{E}_1 + \beta \mathcal{E}_2",
        r"\alpha \mathcal{E}_1 + \beta \mathcal{E}_2",
        r"$W = L + S$, with $L$ in a ball of radius $\alpha$ and $S$ in one of radius $\beta$.",
        _PARTS,
    ),
    *_pair(
        "class_split",
        "split balls",
        r"\tfrac{1}{2} \bigl( a + b + \min\{a + b, ((a - b)^2 + (\ell_1/\alpha + \ell_2/\beta)^2)"
        r"^{1/2}\} \bigr)",
        r"\max\{\mathcal{E}_1 / \alpha, \mathcal{E}_2 / \beta\}",
        r"$W = L + S$ with $\alpha \|L\| + \beta \|S\| \le 1$, in two norms whose duals at "
        r"$\mathbf{G}$ have the Lipschitz constants $\ell_1$ and $\ell_2$ in the signs.",
        _PARTS,
        r"$a \ge \mathcal{E}_1 / \alpha$ and $b \ge \mathcal{E}_2 / \beta$.",
    ),
    *_pair(
        "class_capped",
        "balls cut by a Frobenius ball",
        rf"\min\{{\rho \mathcal{{E}}_1, f {_FROBENIUS}\}}",
        r"\min\{\rho, f\} \mathcal{E}_1",
        r"The class has $\|W\| \le \rho$ and $\|W\|_F \le f$.",
        _DOMINATES,
    ),
    *_pair(
        "class_level",
        "level sets of a penalty",
        rf"\min\{{c \mathcal{{E}}_0, \sqrt{{n}} \max_j f_j {_FROBENIUS}\}}",
        r"\max_j f_j \mathcal{E}_j",
        r"$W$ is a sum of $n \le 2$ parts with $\sum_j \alpha_j "
        r"\|W_j\| + \gamma \|W_j\|_F^2 / 2 \le "
        r"c$, and $f_j > 0$ solves $\alpha_j f + \gamma f^2 / 2 = c$.",
        r"Each norm is at least the Frobenius norm, and its unit ball has the ERC $\mathcal{E}_j$. "
        r"$\mathcal{E}_0$ is the ERC at $\gamma = 0$ and $c = 1$.",
    ),
    *_pair(
        "class_any",
        "any class of linear functions",
        r"\sum_{t,k} \sqrt{c_{tk}} \sup_W |W_{tk}|",
        r"\tfrac{1}{2} \bigl( \sup_W \langle w_t, y_{ti} \rangle - \inf_W \langle w_t, y_{ti} "
        r"\rangle \bigr)",
        r"The weights $W$ range over a bounded set that holds 0, and $(t, i)$ is any point.",
        _C,
    ),
)
