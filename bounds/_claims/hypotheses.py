"""Hypotheses that several statements share. Mathematics stands between dollar signs."""

ERC = (
    r"The empirical Rademacher complexity $\widehat{\mathcal{R}}$ is the mean, over uniform "
    r"signs, of the supremum of twice the average of sign times prediction."
)
HALF_ERC = ERC.replace("twice ", "")

SINGLE_CLASS = (
    r"The class $\mathcal{F}_{s}$ holds the functions $f_t = \langle w_t, \phi \rangle$ of $T$ "
    r"tasks with $N$ points each, where $\|w_t\|^2 \le \lambda_t^2 R$ for some $\lambda \ge 0$ "
    r"with $\|\lambda\|_{s} \le 1$."
)
MULTIPLE_CLASS = (
    r"The class $\mathcal{F}_{s,r}$ holds the functions $f_t = \langle w_t, \phi \rangle$ of $T$ "
    r"tasks with $N$ points each, where $\phi = (\sqrt{\theta_j} \phi_j)_{j \le M}$ and "
    r"$\|w_t\|^2 \le \lambda_t^2 R$ for some $\lambda, \theta \ge 0$ with $\|\lambda\|_{s} \le 1$ "
    r"and $\|\theta\|_{r} \le 1$."
)
ONE_TASK_CLASS = (
    r"The class $\mathcal{F}$ holds the functions $\langle w, \phi \rangle$ of one task with $N$ "
    r"points, where $\phi = (\sqrt{\theta_j} \phi_j)_{j \le M}$, $\|w\|^2 \le R$, $\theta \ge 0$ "
    r"and $\|\theta\|_{r} \le 1$."
)
UNIT_KERNELS = r"Every kernel has $\|\phi_j(x)\|^2 \le 1$ for all $x$."
UNIT_POINTS = r"Every point has $\|x\| \le 1$."
SINGLE = (SINGLE_CLASS, r"The kernel has $\|\phi(x)\|^2 \le 1$ for all $x$.", ERC)
MULTIPLE = (MULTIPLE_CLASS, UNIT_KERNELS, ERC)
ONE_TASK = (ONE_TASK_CLASS, UNIT_KERNELS, ERC)
FORMS = (
    r"Let $u_{tj} = \varepsilon_t^{\top} \mathbf{K}_{tj} \varepsilon_t$, for uniform signs "
    r"$\varepsilon_t$ and the Gram matrix $\mathbf{K}_{tj}$ of kernel $j$ on task $t$."
)

CONFIDENCE = r"The bound holds with probability at least $1 - \delta$ over the sample."
UNIFORMLY = (
    r"With probability at least $1 - \delta$ the bound holds for the whole class at once; "
    r"$R_{\mathrm{emp}}$ is the mean loss on the sample."
)

LINEAR = (
    r"The weights $W = (w_1, \dots, w_m)$ minimize $g(W)$ plus the sum over the tasks of the mean "
    r"of $c(w_i^{\top} x, y)$ on $n_0$ points, and $\|x\| \le \kappa$ on the whole domain.",
    r"The loss $c \ge 0$ is convex and $\sigma$-Lipschitz in the prediction.",
)
UNEQUAL_LINEAR = LINEAR[0].replace("$n_0$", "$n_i$")
STABILITY = (
    r"The coefficient $\tau$ is the largest change in the loss, summed over one test point per "
    r"task, when one point of each task is removed and the divisors of the losses are kept."
)
LOSS_AT_ZERO = r"The loss has $c(0, y) \le \eta$ for all $y$."
RISK = (
    r"Let $R$ and $R_{\mathrm{emp}}$ be the expected and the empirical loss of the trained model, "
    r"summed over $m$ tasks. All points are independent, and identically distributed within each "
    r"task; the loss lies in $[0, M]$."
)
STABLE_LEARNER = (
    r"The learner is symmetric in the $n_0$ points of each task, and removing one point of each "
    r"task changes its loss, summed over any one test point per task, by at most $\tau$."
)
PENALTIES = {
    "covariance": r"The regularizer is $g(W) = \operatorname{tr}(W \Omega^{-1} W^{\top})$ for a "
    r"fixed positive definite $\Omega$ with largest eigenvalue $\lambda_1$.",
    "trace": r"The regularizer is $g(W) = \alpha \|W\|_* + \frac{\beta}{2} \|W\|_{\mathrm{F}}^2$.",
    "squared_trace": "The regularizer is "
    r"$g(W) = \frac{\alpha}{2} \|W\|_*^2 + \frac{\beta}{2} \|W\|_{\mathrm{F}}^2$.",
    "lowrank_sparse": r"The regularizer $g(W)$ is the least $\alpha \|L\|_* + \beta \|S\|_1 + "
    r"\frac{\gamma}{2} (\|L\|_{\mathrm{F}}^2 + \|S\|_{\mathrm{F}}^2)$ with $L + S = W$.",
}

COMPLEXITY = r"Write $\mathcal{E} = \widehat{\mathcal{R}}(\mathcal{F})$."
MEAN_COMPLEXITY = r"$\bar{\mathcal{E}}$ is the mean of $\widehat{\mathcal{R}}(\mathcal{F})$."
FIXED_CLASS = (
    r"The class and $\gamma$ are fixed before the sample is drawn, and the functions have no bias."
)
WHOLE_DOMAIN = "Every bound on the norm of a point holds on the whole domain."
ONE_SAMPLE = "The $N$ points are independent and identically distributed."
TASK_SAMPLES = (
    r"Each of $T$ tasks has $N$ points from its own distribution, all independent, also across "
    r"tasks. Errors and losses are averaged over the tasks."
)
UNIT_RANGE = r"The functions $g$ of $\mathcal{F}$ take values in $[0, 1]$."
VECTORS = (
    r"The $x_i$ are vectors of a Hilbert space with $\sum_i \|x_i\|^2 = S$, the $\varepsilon_i$ "
    r"are independent uniform signs, and $p \ge 1$."
)
HINGE = r"The loss is the hinge loss, and the Gram matrix has the trace $\kappa$."


def margin_loss(constant: str) -> str:
    """The hypothesis on the loss of a margin bound, with the LaTeX of its Lipschitz constant."""
    return (
        r"The loss is a fixed function of $y f(x)$ with values in $[0, 1]$. It dominates the 0/1 "
        rf"loss and has the Lipschitz constant ${constant}$."
    )
