"""How closely the proved bounds enclose the ERC of Li's classes.

    MTLBOUNDS_DATA=folder python benchmarks/slices.py [DRAWS]

The folder holds letter.npz and school.mat. Each cell is the lower and the upper bound over the
estimated ERC. The last column has the extremes over the 14 default values of s.
"""

import math
import os
import sys
from pathlib import Path

import studies

SHOWN = (1, 1.2, 1.5, 2, 4, math.inf)
WIDTHS = [f"gaussian:2^{k}" for k in (-7, -5, -3, -1, 0, 1, 3, 5, 7)]


def row(name: str, tasks: studies.Tasks, kernels: list[str], r: float, draws: int) -> str:
    points = studies.curve(tasks, kernels=kernels, r=r, draws=draws, jobs=1).points
    ends = {p.s: (p.lower_bound / p.erc, p.best_proved / p.erc) for p in points}
    extremes = min(low for low, _ in ends.values()), max(high for _, high in ends.values())
    cells = [f"{low:.3f}, {high:.3f}" for low, high in [*(ends[s] for s in SHOWN), extremes]]
    error = max(p.stderr / p.erc for p in points)
    return f"| {name} | {' | '.join(cells)} | {100 * error:.2f} % |"


def table(draws: int) -> None:
    folder = Path(os.environ["MTLBOUNDS_DATA"])
    pairs = "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n"
    letter = studies.load_tasks(folder / "letter.npz", pairs=pairs, per_class=100, pick="first")
    school = studies.load_tasks(folder / "school.mat", scale=True)
    heads = " | ".join(f"s = {s:g}" for s in SHOWN)
    print(f"| Data, kernels | {heads} | every s | Standard error |\n" + "|---" * 9 + "|")
    for name, tasks in (("Letter", letter), ("School", school)):
        print(row(f"{name}, gaussian:128", tasks, WIDTHS[-1:], 2, draws), flush=True)
        for r in (1, 2):
            print(row(f"{name}, nine widths, r = {r}", tasks, WIDTHS, r, draws), flush=True)
    print(row("School, dot", school, ["dot"], 2, draws))


if __name__ == "__main__":
    table(int(sys.argv[1]) if sys.argv[1:] else 10_000)
