"""Written by formal/check --write from the catalogue. Do not edit."""

# ruff: noqa: E501, RUF100
# fmt: off
RECORD: dict[tuple[str, str], list[tuple[str, str, str, str]]] = {
    ("li2014.theorem6", "fcd9dd5a031354ee"): [
        ("proved", "", "vectors of finite dimension", "li2014_theorem6"),
    ],
    ("li2014.equation2_46", "2aded15813cd78e8"): [
        ("proved", "trace > 0", "features of finite dimension; only where the bound is finite", "li2014_equation2_46"),
    ],
    ("li2014.equation2_48", "f120658f808bbddb"): [
        ("proved", "N == 1 or r == 1", "features of finite dimension; only where the bound is finite", "li2014_equation2_48"),
        ("refuted", "N=3, M=1, R=1, r=inf", "", "li2014_equation2_48_fails_on_eq2_48"),
    ],
    ("li2014.equation2_49", "bb04e6a55c044ce9"): [
        ("proved", "M >= 2 and r_star >= log(M) and N == 1", "features of finite dimension", "li2014_equation2_49"),
        ("refuted", "N=6, M=3, R=1, r=1", "", "li2014_equation2_49_fails_on_eq2_49"),
    ],
    ("li2014.lemma2", "f9e6a9c44a278e60"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "li2014_lemma2"),
    ],
    ("li2014.theorem8", "6c34738e68d0f23d"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "li2014_theorem8"),
    ],
    ("li2014.theorem9", "a1f7ae8850979f29"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "li2014_theorem9"),
    ],
    ("li2014.lemma3", "9bbd9bc557936fbd"): [
        ("refuted", "T=2, N=1, M=1, R=1, s=1, r=1", "", "li2014_lemma3_fails_on_lemma3_exponent"),
        ("refuted", "T=1, N=1, M=2, R=1, s=1, r=inf", "", "li2014_lemma3_fails_on_lemma3_second_form"),
    ],
    ("li2014.theorem11", "d932eaacf5328e3c"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "li2014_theorem11"),
    ],
    ("li2014.theorem12", "68519c3233f634b5"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "li2014_theorem12"),
    ],
    ("li2014.theorem14", "183c87f2e0d5b3fe"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "li2014_theorem14"),
    ],
    ("li2014.theorem10", "415147b81d1a7141"): [
        ("proved", "T == 1 or T >= 3 or s_star <= rho/log(2/rho)", "tasks of one size, and features of finite dimension; only where the bound is finite", "li2014_theorem10"),
        ("refuted", "T=2, N=2, R=1, s=1", "", "li2014_theorem10_fails_on_thm10"),
        ("refuted", "every point with T == 2 and s <= 1.036, for some N", "", "li2014_theorem10_fails_throughout"),
    ],
    ("li2014.theorem13", "3b0ad447d424f597"): [
        ("proved", "", "tasks of one size, and features of finite dimension; only where the bound is finite", "li2014_theorem13"),
    ],
    ("li2014.corollary1", "6069ee09ddf02db3"): [
        ("proved", "r_star <= log(T) and 2*r_star <= s_star <= rho", "tasks of one size, and features of finite dimension; only where the bound is finite", "li2014_corollary1_case1_range1"),
        ("proved", "r_star <= log(T) and (M == 1 or r == inf)", "tasks of one size, and features of finite dimension; only where the bound is finite", "li2014_corollary1_case1_range2"),
        ("proved", "not (r_star <= log(T)) and r_star >= log(M*T) and M >= 2 and r_star <= tau", "tasks of one size, and features of finite dimension; only where the bound is finite", "li2014_corollary1_case2_range1"),
        ("proved", "not (r_star <= log(T)) and r_star >= log(M*T) and (M == 1 and (T == 1 or T >= 3 or s_star <= rho/log(2/rho)))", "tasks of one size, and features of finite dimension; only where the bound is finite", "li2014_corollary1_case2_range2"),
        ("refuted", "T=3, N=2, M=2, R=1, s=inf, r=12", "", "li2014_corollary1_fails_on_cor1_branch1_T3"),
        ("refuted", "T=8, N=2, M=2, R=1, s=inf, r=2", "", "li2014_corollary1_fails_on_cor1_branch1_T8"),
        ("refuted", "T=2, N=2, M=2, R=1, s=inf, r=1", "", "li2014_corollary1_fails_on_cor1_branch2"),
        ("refuted", "T=1, N=2, M=2, R=1, s=1, r=1", "", "li2014_corollary1_fails_on_cor1_branch2_T1"),
        ("refuted", "T=2, N=2, M=1, R=1, s=1, r=1", "", "li2014_corollary1_fails_on_thm10"),
    ],
    ("li2014.theorem10_sinf", "694ef032ab806d5a"): [
        ("proved", "s == inf", "tasks of one size, and features of finite dimension", "li2014_theorem10_sinf"),
    ],
    ("li2014.theorem10_rho", "c173cc792e41f033"): [
        ("proved", "T >= 2 and s_star == 2*log(T)", "tasks of one size, and features of finite dimension", "li2014_theorem10_rho"),
    ],
    ("li2014.theorem10_s1", "729dee48ff4a7124"): [
        ("proved", "s == 1 and not (T <= 2)", "tasks of one size, and features of finite dimension", "li2014_theorem10_s1"),
        ("refuted", "T=2, N=2, R=1, s=1", "", "li2014_theorem10_s1_fails_on_thm10"),
        ("refuted", "T=1, N=2, R=1, s=1", "", "li2014_theorem10_s1_fails_on_thm10_T1_display"),
    ],
    ("li2014.corollary1_branch1_rho", "1bfddab48de3fd62"): [
        ("proved", "r_star <= log(T) and s_star == 2*log(T)", "tasks of one size, and features of finite dimension", "li2014_corollary1_branch1_rho"),
    ],
    ("li2014.corollary1_branch1_s1", "9da4d4cd2b4fafad"): [
        ("proved", "r_star <= log(T) and s == 1 and (M == 1 or r == inf)", "tasks of one size, and features of finite dimension", "li2014_corollary1_branch1_s1"),
    ],
    ("li2014.corollary1_branch2_rho", "45034cf95a28e5ef"): [
        ("proved", "r_star >= log(M*T) and M*T >= 2 and s_star == 2*log(M*T)", "tasks of one size, and features of finite dimension", "li2014_corollary1_branch2_rho"),
    ],
    ("li2014.corollary1_branch2_s1", "2347fc1ede8d1dc4"): [
        ("proved", "r_star >= log(M*T) and M*T >= 2 and s == 1 and (M >= 2 or T >= 3)", "tasks of one size, and features of finite dimension", "li2014_corollary1_branch2_s1"),
        ("refuted", "T=2, N=2, M=1, R=1, s=1, r=1", "", "li2014_corollary1_branch2_s1_fails_on_thm10"),
    ],
    ("mtlbounds.li_equation2_48", "60d3311dfb8e3b09"): [
        ("proved", "", "features of finite dimension; only where the bound is finite", "mtlbounds_li_equation2_48"),
    ],
    ("mtlbounds.li_equation2_49", "687a03ab891ae0d2"): [
        ("proved", "M >= 2 and r_star >= log(M)", "features of finite dimension", "mtlbounds_li_equation2_49"),
    ],
    ("mtlbounds.li_lemma3", "e24bb0313895e7e5"): [
        ("proved", "", "tasks of one size, and features of finite dimension; a supremum for the maximum", "mtlbounds_li_lemma3"),
    ],
    ("mtlbounds.li_theorem10", "a9fa0ae3fba74e03"): [
        ("proved", "T >= 3", "tasks of one size, and features of finite dimension", "mtlbounds_li_theorem10_case1"),
        ("proved", "not (T >= 3) and T <= 2", "tasks of one size, and features of finite dimension", "mtlbounds_li_theorem10_case2"),
    ],
    ("mtlbounds.li_corollary1", "befe006f00728e1a"): [
        ("proved", "", "tasks of one size, and features of finite dimension", "mtlbounds_li_corollary1"),
    ],
    ("mtlbounds.li_corollary1_tau", "b93031b4c0684329"): [
        ("proved", "r_star >= log(M*T) and M >= 2", "tasks of one size, and features of finite dimension; only where the bound is finite", "mtlbounds_li_corollary1_tau"),
    ],
}
