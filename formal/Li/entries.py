"""What is checked of Li (2014) and its repairs. A reviewer must trust the Coq text here."""

from ..generator.entries import Proved, Setting, Written

_ONE_KERNEL = Setting(
    counts=("T", "N"),
    reals=("R",),
    objects="(d : nat) (x : features)",
    hypotheses=("True",),
    restriction="features of finite dimension",
    samples=({"T": 8, "N": 5, "R": 3},),
    example="one_kernel_example",
)

ENTRIES = (
    Proved(
        "li2014.theorem9",
        _ONE_KERNEL,
        Written("erc T N (F_equal Rad T d x) = erc T N (F_s Inf Rad T d x)", "4195bec9"),
    ),
)
