"""A command imports only the slow libraries that it uses. benchmarks/commands.py times them."""

import subprocess
import sys
from pathlib import Path

import pytest

SLOW = {
    *("cvxpy", "dask", "matplotlib", "numba", "numpy", "pandas"),
    *("scipy", "scipy.stats", "sklearn", "sympy"),
}
NUMERICAL = {"numpy", "scipy", "numba"}
LEARNING = NUMERICAL | {"sklearn", "scipy.stats", "pandas"}  # scikit-learn imports the other two
REPORT = str(Path(__file__).parents[2] / "release" / "stored" / "certify.json")
FEW_ROWS = ["--pairs", "0/1,2/3", "--per-class", "15"]
SCRIPT = """
import sys
from studies._cli.main import main
try:
    main()
finally:
    print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("arguments", "status", "needed"),
    [
        (["--help"], 0, set()),
        (["formula", "mtlbounds.li_theorem10", "--latex"], 0, {"numpy"}),
        (["prove", "mtlbounds.li_theorem10", "--rises-in", "s"], 0, {"numpy", "scipy"}),
        (["audit", REPORT], 0, {"numpy", "scipy"}),
        (["curve", *FEW_ROWS], 0, NUMERICAL),
        (["falsify", "2*sqrt(R/(T*N))", "--where", "s >= 2"], 1, NUMERICAL),
        (["check", *FEW_ROWS, "--s", "2,4"], 0, NUMERICAL | {"cvxpy"}),
        (["stability", *FEW_ROWS, "--model", "trace", "--set", "alpha=0.1,beta=1"], 0, LEARNING),
        (["certify", *FEW_ROWS], 0, LEARNING),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_command_imports_only_what_it_needs(arguments, status, needed):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *arguments], capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    imported = set(done.stdout.splitlines()[-1].split())
    assert imported & SLOW == needed
