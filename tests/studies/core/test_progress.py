import signal
import subprocess
import sys
import time

import numba
import pytest

from rademacher import activity, jit
from studies._core import processes, progress as module
from studies._core.parallel import Workers
from studies._core.progress import progress


@pytest.fixture
def at(monkeypatch):
    """Set the clock, and let the display look at it."""

    def tick(seconds):
        monkeypatch.setattr(module, "monotonic", lambda: seconds)
        module._current.get().tick(terminal=False)

    monkeypatch.setattr(module, "monotonic", lambda: 0)
    return tick


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def test_a_log_gets_the_time_left_now_and_then(at, capsys):
    with progress("Fits", 200) as advance:
        for second in range(200):
            at(second)
            advance()
    out, err = capsys.readouterr()
    assert out == ""
    assert err.splitlines()[0] == "Fits: 5/200, 0:03:14 left"
    assert [line.split()[1] for line in err.splitlines()] == [
        f"{done}/200," for done in (5, 10, 20, 40, 80, 140)
    ]


def test_a_step_that_does_not_end_is_shown_with_its_note_and_its_callers(at, capsys):
    with progress("Certifying"):
        with progress("Fits", 3):
            activity.report("step 7")
            at(6)
        at(12)
    assert capsys.readouterr().err.splitlines() == [
        "Certifying: 0:00:06 so far; Fits: 0/3, 0:00:06 so far (step 7)",
        "Certifying: 0:00:12 so far",
    ]


def test_a_short_run_is_quiet(at, capsys):
    with progress("Fits", 3):
        at(4)
    assert capsys.readouterr() == ("", "")


def test_compilation_is_announced_once_and_a_cached_kernel_is_not(
    at, capsys, monkeypatch, tmp_path
):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    for announcements in (1, 0):

        def double(x):
            return 2 * x

        with progress("Fits"):
            assert jit.kernel()(double)(1) == 2
            at(0), at(0)
        assert capsys.readouterr().err.count("Compiling") == announcements


@pytest.mark.parametrize("terminal", [False, True])
def test_the_display_runs_by_itself_with_the_text_as_given(monkeypatch, capsys, terminal):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    for name in ("_TICK_SECONDS", "_FIRST_LINE_SECONDS", "_FIRST_BAR_SECONDS"):
        monkeypatch.setattr(module, name, 0.01)
    stream = sys.stderr
    with progress("[/bold]", 5) as advance:
        advance()
        assert wait_for(lambda: "1/5" in stream.getvalue())
    out, err = capsys.readouterr()
    assert out == "" and "[/bold]" in err and ("\x1b[" in err) == terminal
    assert sys.stderr is stream


@pytest.mark.parametrize("threads", [False, True])
def test_a_workers_note_reaches_the_caller_and_its_own_steps_stay_hidden(
    monkeypatch, tmp_path, threads
):
    def piece(flag, _):
        hidden = module._current.get() is not None
        activity.report("halfway")
        deadline = time.monotonic() + 30
        while not flag.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return hidden and flag.exists()

    monkeypatch.setattr(processes, "_RELAY_SECONDS", 0.01)
    with activity.listening(lambda note: (tmp_path / note).touch()), progress("All"):
        assert Workers(2, threads=threads).map(piece, tmp_path / "halfway", [0, 1]) == [True] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_command_that_is_inside_compiled_code():
    script = (
        "import hashlib\n"
        "from studies._cli import interrupt\n"
        "interrupt._GRACE_SECONDS = 0.01\n"
        "with interrupt.prompt_interrupt():\n"
        "    print(flush=True)\n"
        "    hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)\n"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == 130 and child.stderr.read() == b"Interrupted.\n"
        finally:
            child.kill()
