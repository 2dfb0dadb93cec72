"""What is checked of Li (2014) and its repairs. A reviewer must trust the Coq text here."""

import dataclasses
import json

from bounds.internal import paper_of

from ..generator.entries import Point, Proved, Refuted, RefutedThroughout, Setting, Written

_DIMENSION = "features of finite dimension"
_RESTRICTION = f"tasks of one size, and {_DIMENSION}"
_EXAMPLES = json.loads((paper_of("li2014.lemma3").examples / "examples.json").read_text())
_COUNTEREXAMPLES = {example["id"]: example for example in _EXAMPLES["counterexamples"]}


def _samples(names: str, *rows: tuple[float | str, ...]) -> tuple[Point, ...]:
    return tuple(dict(zip(names.split(), row, strict=True)) for row in rows)


# The bounds assume k(x, x) <= 1. The identities further down hold for any kernel.
_ONE_KERNEL = Setting(
    counts=("T", "N"),
    reals=("R",),
    exponents=("s",),
    objects="(d : nat) (x : features)",
    hypotheses=("unit_diagonal T N d x",),
    quantity="erc T N (F_s s Rad T d x)",
    restriction=_RESTRICTION,
    samples=_samples(
        "T N R s",
        (8, 5, 3, 1),
        (8, 5, 3, "dual(2*log(8))"),
        (2, 7, 0.5, "inf"),
        (2, 7, 0.5, 1.5),
        (1, 7, 0.5, 1),
    ),
    example="one_kernel_example",
)
_KERNELS = Setting(
    counts=("T", "N", "M"),
    reals=("R",),
    exponents=("s", "r"),
    objects="(d : nat) (x : nat -> features)",
    hypotheses=("(forall m, (m < M)%nat -> unit_diagonal T N d (x m))",),
    quantity="erc T N (F_sr s r Rad T M d x)",
    restriction=_RESTRICTION,
    samples=_samples(
        "T N M R s r",
        (8, 5, 9, 3, "dual(2*log(8))", 3),
        (8, 5, 9, 3, 1, "inf"),
        (2, 7, 3, 0.5, 1, 1.5),
        (2, 7, 3, 0.5, "dual(2*log(3*2))", 1),
        (2, 7, 1, 0.5, 4, 3),
    ),
    example="kernels_example",
)
_ONE_TASK = dataclasses.replace(
    _KERNELS,
    counts=("N", "M"),
    exponents=("r",),
    hypotheses=("(forall m, (m < M)%nat -> unit_diagonal 1 N d (x m))",),
    quantity="erc 1 N (F_equal_r r Rad 1 M d x)",
    restriction=_DIMENSION,
    samples=_samples("N M R r", (5, 9, 3, 1.5), (1, 4, 0.5, 3), (5, 9, 3, 1)),
)
_TRACES = dataclasses.replace(
    _ONE_TASK,
    reals=("R", "trace"),
    hypotheses=("trace = norm (dual r) M (fun m => Sum N (fun i => gram d (x m 0%nat) i i))",),
    samples=_samples("N M R trace r", (5, 1, 3, 5, 1.5), (5, 9, 3, 2, 3), (5, 9, 3, 2, 1)),
    example="traces_example",
)
_VECTORS = Setting(
    reals=("p", "S"),
    objects="(N d : nat) (x : nat -> nat -> R)",
    hypotheses=("Squares = Sum N (fun i => dot d (x i) (x i))",),
    quantity="coins N (fun e => power (sqrt (form N d x e)) p)",
    restriction="vectors of finite dimension",
    samples=_samples("p S", (1.5, 4), (7, 4)),
    example="vectors_example",
)

_ANY_KERNEL = dataclasses.replace(_ONE_KERNEL, hypotheses=())
_ANY_KERNELS = dataclasses.replace(_KERNELS, hypotheses=())
_MEAN = "2 * sqrt Rad / (INR T * INR N) * signs T N"
_WEIGHTED_FORM = "Sum M (fun m => theta m * form N d (x m t) (e t))"


def _mean_of_suprema(member: str, right_side: str) -> str:
    """The ERC of F_sr in terms of `best e`, the least upper bound of the v that are members."""
    return (
        f"exists best,\n    (forall e, is_lub (fun v => {member}) (best e)) /\\\n"
        f"    {_KERNELS.quantity} = {right_side}"
    )


_LEMMA2 = (
    f"{_ONE_KERNEL.quantity}\n"
    f"    = {_MEAN} (fun e => norm (dual s) T (fun t => sqrt (form N d (x t) (e t))))"
)
_THEOREM8 = f"forall a, ext_le s a -> {_ONE_KERNEL.quantity} <= erc T N (F_s a Rad T d x)"
_THEOREM9 = "erc T N (F_equal Rad T d x) = erc T N (F_s Inf Rad T d x)"
_THEOREM11 = f"forall a, ext_le s a -> {_KERNELS.quantity} <= erc T N (F_sr a r Rad T M d x)"
_THEOREM12 = "erc T N (F_equal_r r Rad T M d x) = erc T N (F_sr Inf r Rad T M d x)"
_THEOREM14 = r"""forall f,
    (F_sr s r Rad T M d x f <->
     exists theta w, ball r M theta /\ combined M d x theta w f /\
       norm s T (fun t => sqrt (squared_length M d (w t))) ^ 2 <= Rad) /\
    (M = 1%nat -> F_sr s r Rad T M d x f <-> F_s s Rad T d (x 0%nat) f)"""
_LEMMA3_FIRST = _mean_of_suprema(
    "exists theta, ball r M theta /\\\n"
    f"      v = Sum T (fun t => power ({_WEIGHTED_FORM}) (finite s / 2))",
    f"{_MEAN} (fun e => power (best e) (ext_inv s))",
)
_LEMMA3_SECOND = _mean_of_suprema(
    r"""exists l (alpha : nat -> nat -> R),
      let product m t :=
        Sum N (fun i => Sum N (fun k => sign (e t i) * gram d (x m t) i k * alpha t k)) in
      ball s T l /\ (forall m t, (m < M)%nat -> (t < T)%nat -> product m t <= Rad) /\
      v = norm (dual r) M (fun m => Rabs (Sum T (fun t => l t * product m t)))""",
    "2 / (INR T * INR N) * signs T N best",
)
_LEMMA3_REPAIRED = _mean_of_suprema(
    "exists theta, ball r M theta /\\\n"
    f"      v = norm (dual s) T (fun t => sqrt ({_WEIGHTED_FORM}))",
    f"{_MEAN} best",
)


def _refuted(id: str, name: str, setting: Setting, written: Written | None = None) -> Refuted:
    """A stored counterexample: its sizes and exponents, and features with its Gram matrices."""
    example = _COUNTEREXAMPLES[name]
    (size,) = set(example["N"])
    point = {symbol: {**example, "N": size}[symbol] for symbol in setting.symbols}
    grams = json.dumps(example["grams"]).replace(",", ";")
    features = "x m t" if "M" in setting.counts else "x t"
    fact = (
        f"forall t m i k, (t < {example['T']} /\\ m < {example['M']} /\\ i < N /\\ k < N)%nat ->\n"
        f"    gram d ({features}) i k = nth k (nth i (nth m (nth t\n      {grams} []) []) []) 0"
    )
    return Refuted(id, name, setting, point, (fact,), written)


ENTRIES = (
    Proved("li2014.theorem6", _VECTORS),
    Proved("li2014.equation2_46", _TRACES),
    Proved("li2014.equation2_48", _ONE_TASK),
    _refuted("li2014.equation2_48", "eq2_48", _ONE_TASK),
    Proved("li2014.equation2_49", _ONE_TASK),
    _refuted("li2014.equation2_49", "eq2_49", _ONE_TASK),
    Proved("li2014.lemma2", _ANY_KERNEL, Written(_LEMMA2, "92221415")),
    Proved("li2014.theorem8", _ANY_KERNEL, Written(_THEOREM8, "29e5681e")),
    Proved("li2014.theorem9", _ANY_KERNEL, Written(_THEOREM9, "4195bec9")),
    _refuted("li2014.lemma3", "lemma3_exponent", _ANY_KERNELS, Written(_LEMMA3_FIRST, "104318e1")),
    _refuted(
        "li2014.lemma3", "lemma3_second_form", _ANY_KERNELS, Written(_LEMMA3_SECOND, "104318e1")
    ),
    Proved("li2014.theorem11", _ANY_KERNELS, Written(_THEOREM11, "decf1f53")),
    Proved("li2014.theorem12", _ANY_KERNELS, Written(_THEOREM12, "147bc477")),
    Proved("li2014.theorem14", _ANY_KERNELS, Written(_THEOREM14, "bc2b184b")),
    Proved("li2014.theorem10", _ONE_KERNEL),
    _refuted("li2014.theorem10", "thm10", _ONE_KERNEL),
    RefutedThroughout("li2014.theorem10", _ONE_KERNEL, chosen="N"),
    Proved("li2014.theorem13", _KERNELS),
    Proved("li2014.corollary1", _KERNELS),
    _refuted("li2014.corollary1", "cor1_branch1_T3", _KERNELS),
    _refuted("li2014.corollary1", "cor1_branch1_T8", _KERNELS),
    _refuted("li2014.corollary1", "cor1_branch2", _KERNELS),
    _refuted("li2014.corollary1", "cor1_branch2_T1", _KERNELS),
    _refuted("li2014.corollary1", "thm10", _KERNELS),
    Proved("li2014.theorem10_sinf", _ONE_KERNEL),
    Proved("li2014.theorem10_rho", _ONE_KERNEL),
    Proved("li2014.theorem10_s1", _ONE_KERNEL),
    _refuted("li2014.theorem10_s1", "thm10", _ONE_KERNEL),
    _refuted("li2014.theorem10_s1", "thm10_T1_display", _ONE_KERNEL),
    Proved("li2014.corollary1_branch1_rho", _KERNELS),
    Proved("li2014.corollary1_branch1_s1", _KERNELS),
    Proved("li2014.corollary1_branch2_rho", _KERNELS),
    Proved("li2014.corollary1_branch2_s1", _KERNELS),
    _refuted("li2014.corollary1_branch2_s1", "thm10", _KERNELS),
    Proved("mtlbounds.li_equation2_48", _ONE_TASK),
    Proved("mtlbounds.li_equation2_49", _ONE_TASK),
    Proved(
        "mtlbounds.li_lemma3",
        dataclasses.replace(
            _ANY_KERNELS, restriction=f"{_RESTRICTION}; a supremum for the maximum"
        ),
        Written(_LEMMA3_REPAIRED, "c1f74098"),
    ),
    Proved("mtlbounds.li_theorem10", _ONE_KERNEL),
    Proved("mtlbounds.li_corollary1", _KERNELS),
    Proved("mtlbounds.li_corollary1_tau", _KERNELS),
)
