import dataclasses
import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from click.testing import CliRunner

import studies
from studies._cli.main import main
from studies._core import resume as _resume
from studies._experiments import grid


@pytest.fixture
def computed(monkeypatch):
    """The methods of every cell that is computed in this process."""
    cells, score_split = [], grid.score_split

    def counting(sample, roles, protocol, methods):
        cells.extend(methods)
        return score_split(sample, roles, protocol, methods)

    monkeypatch.setattr(grid, "score_split", counting)
    return cells


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_run_resumes_to_the_same_result(blobs, tmp_path, computed, stop, status):
    np.savez(tmp_path / "blobs.npz", X=blobs.X, y=blobs.y, task=blobs.task_ids)
    line = "compare --methods group-norm --s 1,2 --r 2 --C 10 --train 0.4 --jobs 1"
    line += " --independent-rows"  # the file cannot say which rows its tasks share
    arguments = [*line.split(), str(tmp_path / "blobs.npz"), "--json", "--out", str(tmp_path)]
    # A shell's background job would pass on its habit of ignoring Ctrl-C.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from studies._cli.main import main; main()"
    )
    with subprocess.Popen([sys.executable, "-c", script, *arguments, "--runs", "500"]) as child:
        while child.poll() is None and len(list(tmp_path.glob("cells/*.json"))) < 2:
            time.sleep(0.01)
        child.send_signal(getattr(signal, stop))
    assert child.returncode == status

    runs = ["--runs", str(len(list(tmp_path.glob("cells/*.json"))) + 3)]
    resumed = CliRunner().invoke(main, arguments + runs)
    assert len(computed) == 3
    assert "Resuming" in resumed.stderr
    unbroken = CliRunner().invoke(main, arguments[:-2] + runs)
    assert json.loads(resumed.stdout) == json.loads(unbroken.stdout)


def test_only_missing_and_damaged_cells_are_computed(blobs, quick, tmp_path, computed):
    options = quick | {"resume": tmp_path, "s": [1, float("inf")]}
    studies.compare(blobs, methods="group-norm", **options)
    first = studies.compare(blobs, methods="average,group-norm", **options)
    assert computed == ["group-norm"] * 3 + ["average"] * 3

    computed.clear()
    cut, emptied, overwritten, kept, *_ = tmp_path.iterdir()
    cut.write_bytes(cut.read_bytes()[:-20])
    emptied.write_text("[]")
    overwritten.write_bytes(kept.read_bytes())
    assert studies.compare(blobs, methods="average,group-norm", **options) == first
    assert len(computed) == 3


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"train": 0.4},
        {"C": [1, 20]},
        {"s": [1, 3]},
        {"r": 1},
        {"folds": 2},
        {"stratify": False},
        {"kernels": "linear"},
        "features",
        "labels",
        "source rows",
        "version",
        "format",
    ],
    ids=str,
)
def test_other_work_is_never_mixed_in(blobs, quick, tmp_path, computed, monkeypatch, change):
    options = quick | {"methods": "group-norm", "runs": 1, "resume": tmp_path}
    studies.compare(blobs, **options)
    match change:
        case "features":
            blobs = dataclasses.replace(blobs, X=blobs.X + 1e-9)
        case "labels":
            blobs = dataclasses.replace(blobs, y=-blobs.y)
        case "source rows":
            blobs = dataclasses.replace(blobs, rows=None, independent_rows=True)
        case "version":
            monkeypatch.setattr(_resume, "program_version", lambda: "99")
        case "format":
            monkeypatch.setattr(_resume, "FORMAT", 99)
        case _:
            options |= change
    studies.compare(blobs, **options)
    assert len(computed) == len(list(tmp_path.iterdir())) == 2


def test_a_bad_folder_is_found_before_the_work(blobs, quick, tmp_path, computed):
    (tmp_path / "file").touch()
    with pytest.raises(studies.InputError, match="cannot write to the folder"):
        studies.compare(blobs, resume=tmp_path / "file", **quick)
    assert not computed
