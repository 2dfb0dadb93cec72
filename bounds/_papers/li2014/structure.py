"""Chapter 4: what the ERC of F_s and F_{s,r} is, and how it depends on s."""

from ..._claims import hypotheses as given
from ..._claims.paper import Statement, Status

_CLASSES = (
    ("s", "one kernel", given.SINGLE_CLASS),
    ("s,r", "learned kernel weights", given.MULTIPLE_CLASS),
)


def erc_of(index: str) -> str:
    """The LaTeX of the ERC of the class with this subscript."""
    return rf"\widehat{{\mathcal{{R}}}}(\mathcal{{F}}_{{{index}}})"


def _monotone(number: int, index: str, setting: str, definition: str) -> Statement:
    return Statement(
        id=f"li2014.theorem{number}",
        title=f"The ERC with {setting} does not decrease with s",
        status=Status.PROVED,
        statement=rf"s \le a \implies {erc_of(index)} \le {erc_of(index.replace('s', 'a'))}",
        assumptions=(definition, given.ERC),
        note="The classes are nested. The increase need not be strict.",
    )


def _equal_radii(number: int, index: str, setting: str, definition: str) -> Statement:
    limit = erc_of(index.replace("s", r"\infty"))
    return Statement(
        id=f"li2014.theorem{number}",
        title=f"Equal radii are the case s = inf, with {setting}",
        status=Status.PROVED,
        statement=rf"\widehat{{\mathcal{{R}}}}(\widetilde{{\mathcal{{F}}}}) = {limit}",
        assumptions=(
            definition,
            r"$\widetilde{\mathcal{F}}$ asks only for $\|w_t\|^2 \le R$ in every task.",
            given.ERC,
        ),
    )


CLAIMS = (
    Statement(
        id="li2014.lemma2",
        title="The ERC with one kernel is a mean of dual norms",
        status=Status.PROVED,
        statement=erc_of("s") + r" = \frac{2 \sqrt{R}}{T N}\, \mathrm{E} \bigl\| \bigl("
        r"\sqrt{\varepsilon_t^{\top} \mathbf{K}_t \varepsilon_t} \bigr)_t \bigr\|_{s^{*}}",
        assumptions=(
            given.SINGLE_CLASS,
            r"Task $t$ has the Gram matrix $\mathbf{K}_t$ and the uniform signs $\varepsilon_t$.",
            given.ERC,
        ),
    ),
    _monotone(8, *_CLASSES[0]),
    _equal_radii(9, *_CLASSES[0]),
    Statement(
        id="li2014.lemma3",
        title="Two forms of the ERC with learned kernel weights",
        statement=erc_of("s,r") + r" = \frac{2 \sqrt{R}}{T N}\, \mathrm{E} \Bigl\{ \sup_{\theta} "
        r"\sum_t \Bigl( \sum_j \theta_j u_{tj} \Bigr)^{s/2} \Bigr\}^{1/s} = \frac{2}{T N}\, "
        r"\mathrm{E} \sup_{\lambda, \alpha} \|v\|_{r^{*}}",
        assumptions=(
            given.MULTIPLE_CLASS,
            given.FORMS,
            r"$v_j = \sum_t \lambda_t \varepsilon_t^{\top} \mathbf{K}_{tj} \alpha_t$, where "
            r"$\varepsilon_t^{\top} \mathbf{K}_{tj} \alpha_t \le R$.",
            given.ERC,
        ),
        status=Status.REFUTED,
        note=r"The first form has $s$ for $s^{*}$, a misprint in the copy we checked; as it stands "
        r"it is right at $s = 2$. The second form is refuted: its constraint leaves $\|v\|$ "
        r"unbounded, and the right constraint involves $\theta$.",
        correction="mtlbounds.li_lemma3",
        counterexamples=("lemma3_exponent", "lemma3_second_form"),
    ),
    _monotone(11, *_CLASSES[1]),
    _equal_radii(12, *_CLASSES[1]),
    Statement(
        id="li2014.theorem14",
        title="The classes are group-lasso balls",
        status=Status.PROVED,
        statement=r"f \in \mathcal{F}_{s,r} \iff \Bigl( \sum_t \|w_t\|^{s} \Bigr)^{2/s} \le R",
        assumptions=(
            given.MULTIPLE_CLASS,
            r"The right side is for some $w$ and feasible $\theta$ that represent $f$. With one "
            r"kernel the class is $\mathcal{F}_{s}$.",
        ),
    ),
)
