"""How long `studies.falsify` takes on the false bounds, and what it makes of the proved ones.

Run as ``python benchmarks/falsify.py [SEEDS] [erc|stability|large]``. The proved bounds get one
seed.
"""

import os
import statistics
import subprocess
import sys
import time

import studies

FALSE = (
    ("li2014.theorem10", None),
    ("li2014.corollary1", "r_star <= log(T)"),
    ("li2014.corollary1", "r_star >= log(M*T) and M >= 2"),
)
PROVED = (
    "li2014.theorem13",
    "mtlbounds.li_theorem10",
    "mtlbounds.li_corollary1",
    "mtlbounds.li_corollary1_tau",
    "mtlbounds.trace",
    "mtlbounds.li_equation2_48",
    "mtlbounds.li_equation2_49",
)
NINE_TENTHS = "0.9*sigma^2*kappa^2*Q/n0"  # of Theorem A
FALSE_COEFFICIENTS = (
    ("zhang2015.theorem7", None, {}),
    (NINE_TENTHS, "m == 4 and alpha >= beta", {"stability": "trace"}),
    (NINE_TENTHS, None, {"stability": "trace"}),
    (NINE_TENTHS, None, {"stability": "mean"}),
)
PROVED_COEFFICIENTS = (
    ("mtlbounds.theorem_a", {}),
    ("mtlbounds.zhang_theorem5", {}),
    ("mtlbounds.zhang_theorem7", {}),
    ("mtlbounds.zhang_theorem9", {}),
    ("mtlbounds.square_loss", {}),
)

FALSE_WHEN_LARGE = (
    ("4*sqrt(R/N)/T", {"where": "s == 1"}),
    ("2.06*sqrt(R/N)*T^(-1/s)*sqrt(log(2*T))", {"where": "T >= 2"}),
    ("8*sqrt(R/N)", {"where": "r == 1"}),
    ("0.95*2*sqrt(2*R*log(T)/N)/T", {"where": "s == 1 and T >= 1000"}),
    ("6*sqrt(R/N)*log(e*T)^(1/4)/T", {"where": "s == 1"}),
    ("3*sqrt(R/N)*T^(-1/s)*M^(1/(3*r_star))", {"where": "s >= 2 and r >= 2"}),
    ("5*sqrt(R/N)/T", {"of": "l1"}),
    ("20*sqrt(R)*N^(-0.55)*T^(-1/s)", {"where": "s >= 2"}),
)
COMMAND = ("mtlbounds", "falsify", "4*sqrt(R/N)/T", "--where", "s == 1")
IMPORTS_ALONE = (sys.executable, "-c", "import numba, pandas, scipy.special")


def timed(command: tuple[str, ...], status: int) -> tuple[float, float]:
    """The medians of the wall and the CPU seconds of five runs, after one that warms the caches."""
    wall, cpu = [], []
    for _ in range(6):
        before = os.times()
        assert subprocess.run(command, capture_output=True, check=False).returncode == status
        after = os.times()
        wall.append(after.elapsed - before.elapsed)
        user = after.children_user - before.children_user
        cpu.append(user + after.children_system - before.children_system)
    return statistics.median(wall[1:]), statistics.median(cpu[1:])


def large_sizes() -> None:
    print("\n| Claim | Domain | Refuted | Worst ratio | Grows with |\n|---|---|---|---|---|")
    for claim, options in FALSE_WHEN_LARGE:
        result = studies.falsify(claim, **options)
        cells = (
            claim,
            *options.values(),
            "yes" if result.counterexample else "no",
            f"{result.worst_ratio:.4f}",
            ", ".join(result.grows_with),
        )
        print(f"| {' | '.join(cells)} |", flush=True)
    wall, cpu = timed(COMMAND, status=1)
    _, imports_cpu = timed(IMPORTS_ALONE, status=0)
    print(
        f"\nThe first as a whole command: {wall:.2f} s, and {cpu:.2f} s of CPU, which is "
        f"{cpu / imports_cpu:.2f} times that of importing its libraries."
    )


def row(claim: str, where: str | None, seeds: int, **model: object) -> str:
    refuted, tried, seconds = 0, 0, 0.0
    for seed in range(seeds):
        start = time.process_time()
        result = studies.falsify(claim, where=where, seed=seed, **model)
        seconds, tried = max(seconds, time.process_time() - start), max(tried, result.tried)
        refuted += result.counterexample is not None
    domain = ", ".join(filter(None, [where, *(f"{key}={value}" for key, value in model.items())]))
    return f"| {claim} | {domain} | {refuted} of {seeds} | {tried:,} | {seconds:.1f} |"


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 20
    kinds = sys.argv[2:] or ["erc", "stability", "large"]
    print("| Claim | Domain | Seeds that refute it | Most instances | Most CPU seconds |")
    print("|---|---|---|---|---|")
    if "erc" in kinds:
        studies.falsify("li2014.theorem13", budget=200)  # compiles the solvers
        for claim, where in FALSE:
            print(row(claim, where, seeds), flush=True)
        for claim in PROVED:
            print(row(claim, None, 1), flush=True)
    if "stability" in kinds:
        studies.falsify("mtlbounds.theorem_a", budget=100)
        for claim, where, model in FALSE_COEFFICIENTS:
            print(row(claim, where, seeds, **model), flush=True)
        for claim, model in PROVED_COEFFICIENTS:
            print(row(claim, None, 1, budget=500, **model), flush=True)
    if "large" in kinds:
        large_sizes()
