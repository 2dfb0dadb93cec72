"""Written by formal/check --write from the catalogue. Do not edit."""

# ruff: noqa: E501, RUF100
# fmt: off
RECORD: dict[tuple[str, str], list[tuple[str, str, str, str]]] = {
    ("zhang2015.mcdiarmid", "a8f96e27de6be62c"): [
        ("proved", "", "variables with finitely many values", "zhang2015_mcdiarmid"),
    ],
    ("zhang2015.theorem1", "b1ce1d291c7e7902"): [
        ("proved", "n/q == floor(n/q)", "variables with finitely many values", "zhang2015_theorem1"),
    ],
    ("zhang2015.theorem2", "8de55b01a002d3e5"): [
        ("proved", "", "distributions with finitely many atoms, and finite tau and M", "zhang2015_theorem2"),
    ],
    ("zhang2015.equation5", "6321634e162d2860"): [
        ("proved", "", "distributions with finitely many atoms, and finite tau and M", "zhang2015_equation5"),
    ],
    ("zhang2015.equation6", "fb1f945c7c7bfbd4"): [
        ("proved", "", "distributions with finitely many atoms, and finite tau and M", "zhang2015_equation6"),
    ],
    ("bousquet2002.uniform_stability", "3305c81f67f845dc"): [
        ("proved", "m == 1", "distributions with finitely many atoms, and finite tau and M", "bousquet2002_uniform_stability"),
    ],
    ("mtlbounds.theorem_a", "d95d6fe56668daa0"): [
        ("proved", "", "features of finite dimension", "mtlbounds_theorem_a"),
    ],
    ("mtlbounds.theorem_a_unequal", "b7a2736f482de1d1"): [
        ("proved", "", "features of finite dimension", "mtlbounds_theorem_a_unequal"),
    ],
    ("zhang2015.theorem3", "4975940ef87c74f2"): [
        ("proved", "", "features of finite dimension", "zhang2015_theorem3"),
    ],
    ("zhang2015.theorem5", "eea86e6a8ea309d8"): [
        ("proved", "beta > 0", "features of finite dimension", "zhang2015_theorem5"),
    ],
    ("zhang2015.theorem7", "52f1aed4a91f98b5"): [
        ("proved", "(alpha <= beta or m == 1) and alpha + beta > 0", "features of finite dimension", "zhang2015_theorem7"),
        ("refuted", "every point with alpha > beta and m >= 2, for some n0", "", "zhang2015_theorem7_fails_throughout"),
        ("refuted", "m=2, n0=20, kappa=1, sigma=1, alpha=7, beta=1", "", "zhang2015_theorem7_fails_on_thm7_axes"),
        ("refuted", "m=2, n0=20, kappa=sqrt(2), sigma=1, alpha=7, beta=1", "", "zhang2015_theorem7_fails_on_thm7_intercept"),
        ("refuted", "m=5, n0=40, kappa=1, sigma=1, alpha=4.2, beta=4", "", "zhang2015_theorem7_fails_on_thm7_m5_near"),
    ],
    ("zhang2015.theorem9", "3246eaad4cc3b749"): [
        ("proved", "gamma > 0", "features of finite dimension", "zhang2015_theorem9"),
    ],
    ("zhang2015.remark7", "9b9169bdfa9cd314"): [
        ("proved", "m == 1", "features of finite dimension", "zhang2015_remark7"),
    ],
    ("mtlbounds.zhang_theorem5", "3dfb9f71a746b57e"): [
        ("proved", "beta > 0", "features of finite dimension", "mtlbounds_zhang_theorem5"),
    ],
    ("mtlbounds.zhang_theorem7", "5b4e8b652f663918"): [
        ("proved", "beta > 0", "features of finite dimension", "mtlbounds_zhang_theorem7"),
    ],
    ("mtlbounds.zhang_theorem9", "5d70d4e2580931f6"): [
        ("proved", "gamma > 0", "features of finite dimension", "mtlbounds_zhang_theorem9"),
    ],
    ("zhang2015.theorem4", "3f5e852b5785be1e"): [
        ("proved", "", "features of finite dimension", "zhang2015_theorem4"),
    ],
    ("zhang2015.theorem6", "446aa684ee7580cc"): [
        ("proved", "beta > 0", "features of finite dimension", "zhang2015_theorem6"),
    ],
    ("zhang2015.theorem8", "4b2a06452d09bd94"): [
        ("proved", "alpha + beta > 0", "features of finite dimension", "zhang2015_theorem8"),
    ],
    ("zhang2015.theorem10", "14be3338e728e1d2"): [
        ("proved", "gamma > 0", "features of finite dimension", "zhang2015_theorem10"),
    ],
    ("mtlbounds.radius", "528e7a55e3fd69b6"): [
        ("proved", "rho > 0", "features of finite dimension", "mtlbounds_radius"),
    ],
    ("mtlbounds.radius_squared_trace", "10e253ed28d4de80"): [
        ("proved", "alpha + beta > 0", "features of finite dimension", "mtlbounds_radius_squared_trace"),
    ],
    ("mtlbounds.theorem_b", "73174b28e7375e26"): [
        ("proved", "", "distributions with finitely many atoms, and features of finite dimension; only where the bound is finite", "mtlbounds_theorem_b"),
    ],
    ("mtlbounds.theorem_b_isotropic", "2f3e3abecb5c8761"): [
        ("proved", "", "distributions with finitely many atoms, and features of finite dimension; only where the bound is finite", "mtlbounds_theorem_b_isotropic"),
    ],
    ("zhang2015.remark10", "cb30c60a25661826"): [
        ("refuted", "m=2, n0=20, kappa=1, sigma=1, alpha=2, beta=0", "", "zhang2015_remark10_fails_on_remark10_unique_n20"),
        ("refuted", "m=2, n0=200, kappa=1, sigma=1, alpha=2, beta=0", "", "zhang2015_remark10_fails_on_remark10_unique_n200"),
    ],
}
