"""How long the commands take as whole processes, each against a baseline in the same run.

    python benchmarks/commands.py [--repeats 5] [CASE ...]

A case and its baseline run in turn, with one BLAS thread, after one run of each that fills the
caches. The times are medians. CPU time is the steadier of the two on a busy machine.
The case "large-call" is "large-certify" as a call in this process, so that no start hides its work.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import studies

# What a user would write in place of `curve`: the digits in five pairs, and 10,000 draws.
NUMPY_CURVE = """
import numpy as np
from sklearn.datasets import load_digits

X, y = load_digits(return_X_y=True)
rng = np.random.default_rng(0)
norms = []
for task in range(5):
    rows = X[y // 2 == task] / 16
    squares = (rows**2).sum(axis=1)
    gram = np.exp((2 * rows @ rows.T - squares - squares[:, None]) / 8)
    signs = rng.choice([-1.0, 1.0], (10_000, len(rows)))
    norms.append(np.sqrt(np.einsum("di,di->d", signs @ gram, signs)) / len(rows))
for dual in (np.inf, 3, 2, 1.5, 1):
    print(2 / 5 * np.linalg.norm(norms, dual, axis=0).mean())
"""


@dataclass(frozen=True)
class Run:
    """A process, the status that it must end with, and whether it finds no compiled code."""

    arguments: tuple[str, ...]
    status: int = 0
    cold: bool = False


@dataclass(frozen=True)
class Call:
    """A call of `certify` on the large tasks, with these families or else all."""

    methods: tuple[str, ...] | None = None
    cold = False


def python(code: str) -> Run:
    return Run((sys.executable, "-c", code))


def command(*arguments: str, status: int = 0, cold: bool = False) -> Run:
    program = python("from studies._cli.main import main; main()")
    return Run((*program.arguments, *arguments), status, cold)


SCRIPT = python(NUMPY_CURVE)
LARGE = ("certify", "large.csv", "--task", "task", "--label", "label", "--jobs", "1")
MANY = ("many.csv", "--task", "task", "--label", "label")
CASES: dict[str, tuple[Run | Call, Run | Call]] = {
    "curve": (command("curve"), SCRIPT),
    "help": (command("--help"), SCRIPT),
    "formula": (command("formula", "mtlbounds.li_theorem10", "--latex"), SCRIPT),
    "prove": (command("prove", "mtlbounds.li_theorem10", "--rises-in", "s"), SCRIPT),
    "check": (command("check"), SCRIPT),
    "falsify": (command("falsify", "2*sqrt(R/(T*N))", "--where", "s >= 2", status=1), SCRIPT),
    "audit": (command("audit"), SCRIPT),
    "stability": (command("stability", "--model", "trace", "--set", "alpha=0.1,beta=1"), SCRIPT),
    "certify": (command("certify"), SCRIPT),
    "first-certify": (command("certify", cold=True), command("certify")),
    "large-certify": (command(*LARGE), command(*LARGE, "--methods", "holdout")),
    "large-call": (Call(), Call(("holdout",))),
    "refusal": (command("stability", *MANY, status=2), SCRIPT),
}


def write_tasks(path: Path, tasks: int, rows: int) -> None:
    """Ten normal features, and noisy labels that no linear model predicts well."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(tasks * rows, 10))
    label = X[:, 0] * X[:, 1] + X[:, 2] + 0.2 * rng.normal(size=len(X)) > 0
    table = np.column_stack([X, np.repeat(np.arange(tasks), rows), label])
    header = ",".join([*(f"x{column}" for column in range(10)), "task", "label"])
    np.savetxt(path, table, fmt="%.6g", delimiter=",", header=header, comments="")


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def call_seconds(call: Call, folder: Path) -> tuple[float, float]:
    tasks = studies.load_tasks(folder / "large.csv", task="task", label="label")
    cpu, wall = time.process_time(), time.perf_counter()
    studies.certify(tasks, methods=call.methods, jobs=1)
    return time.process_time() - cpu, time.perf_counter() - wall


def seconds(run: Run | Call, folder: Path) -> tuple[float, float]:
    """The CPU time and the wall time of one run in `folder`."""
    if isinstance(run, Call):
        return call_seconds(run, folder)
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    if run.cold:
        environment["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)
    cpu, wall = children_cpu(), time.perf_counter()
    done = subprocess.run(run.arguments, cwd=folder, env=environment, capture_output=True)
    if done.returncode != run.status:
        raise RuntimeError(f"status {done.returncode}: {done.stderr.decode()}")
    return children_cpu() - cpu, time.perf_counter() - wall


def measure(case: str, repeats: int, folder: Path) -> list[str]:
    """For the CPU time and then the wall time: the case's, its baseline's, and their ratio."""
    for run in CASES[case]:
        if not run.cold:
            seconds(run, folder)
    times = [[seconds(run, folder) for run in CASES[case]] for _ in range(repeats)]
    ours, baseline = np.median(times, axis=0)
    return [f"{a:.2f} | {b:.2f} | {a / b:.2f}" for a, b in zip(ours, baseline, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    print("case | CPU seconds | baseline | ratio | wall seconds | baseline | ratio")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_tasks(folder / "large.csv", tasks=2, rows=4000)
        write_tasks(folder / "many.csv", tasks=20_000, rows=2)
        for case in asked.cases:
            print(case, *measure(case, asked.repeats, folder), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
