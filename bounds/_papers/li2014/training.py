"""Chapter 5: the two statements behind its training algorithm."""

from ..._claims.paper import Statement, Status

LINEAR_STEP = (
    r"$\hat{\theta}$ minimizes $\sum_t c_t^{\top} \theta_t$ over $\theta \ge 0$ with "
    r"$\|(\|\theta_t\|_p)_t\|_q \le a$, and $\tilde{c} = \max\{-c, 0\}$, entry by entry."
)
MIN_MAX = (
    r"$V(\theta) = \max_{\alpha} g(\alpha, \theta)$ is minimized over a compact convex set, where "
    r"$g$ is continuous, affine in $\theta$ and concave in $\alpha$ on a compact convex set.",
    r"$\hat{\alpha}$ attains $V(\theta)$, and $\hat{\theta}$ minimizes $g(\hat{\alpha}, \cdot)$ "
    r"with the value $\hat{\omega}$.",
)

CLAIMS = (
    Statement(
        id="li2014.proposition2",
        title="A linear function on a mixed-norm ball",
        statement=r"\begin{cases} \hat{\theta}_t = 0 \text{ unless } t = \arg\min_j "
        r"\|\tilde{c}_j\|_{p^{*}} & \text{if } p > 1,\ q = 1 \\ \hat{\theta} = a\, "
        r"(\bar{c} / \|\bar{c}\|_{q^{*}})^{1/(q - 1)} & \text{if } p = 1,\ q > 1 \end{cases}",
        assumptions=(LINEAR_STEP, r"$\bar{c}$ keeps the least entry of each $c_t$, and zeros."),
        status=Status.MISPRINT,
        note=r"Shown are the second and third of its four branches; the others are proved. In the "
        r"copy we checked the second has $\arg\min$ for $\arg\max$, and the third has $\bar{c}$ "
        r"for $\max\{-\bar{c}, 0\}$.",
        correction="mtlbounds.li_proposition2",
        counterexamples=("prop2_branch2", "prop2_branch3"),
    ),
    Statement(
        id="li2014.algorithm1",
        title="Its step descends",
        statement=r"V(\theta) > \min V \implies V(\theta + \epsilon (\hat{\theta} - \theta)) < "
        r"V(\theta) \text{ for small } \epsilon > 0",
        assumptions=MIN_MAX,
        status=Status.REFUTED,
        note=r"It is proved where $\hat{\alpha}$ is unique, as the text takes it to be. Concavity "
        r"alone allows ties, and then the step can ascend.",
        correction="mtlbounds.algorithm1",
        counterexamples=("alg1_tie",),
    ),
)
