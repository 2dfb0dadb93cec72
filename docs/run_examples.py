"""Run the examples of the README, the manual and the notebook, each page in an empty folder.

    python docs/run_examples.py [--write] [PAGE ...]

A page's ``python`` blocks run in order in one namespace. So do the lines of its ``sh`` blocks that
start with ``mtlbounds``; those may exit with 1, which says that a claim failed.

A ``console`` block holds one command after ``$``, and then its output, which a last line ``...``
may cut short. The command must still print every word that is shown. Numbers and their order may
differ, as they do between versions of the libraries. ``--write`` pastes the outputs anew.
"""

import argparse
import contextlib
import io
import json
import re
import shlex
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from click.testing import CliRunner

from studies._cli.main import main

ROOT = Path(__file__).resolve().parents[1]
_BLOCK = re.compile(r"^```(python|sh|console)\n(.*?)^```", flags=re.DOTALL | re.MULTILINE)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?")
_CUT = "...\n"


def blocks(page: Path) -> Iterator[tuple[str, str]]:
    """The language and the text of each example."""
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        yield from (("python", "".join(c["source"])) for c in cells if c["cell_type"] == "code")
    else:
        yield from _BLOCK.findall(text)


def output_of(command: str) -> str:
    words = shlex.split(command.partition(" > ")[0], comments=True)
    outcome = CliRunner().invoke(main, words[1:], catch_exceptions=False)
    if outcome.exit_code not in (0, 1):
        raise RuntimeError(f"{command}\n{outcome.stderr}")
    return outcome.stdout


def excerpt(output: str, like: str) -> str:
    """The whole output, or as many lines of it as `like` shows before its ``...``."""
    lines = [line.rstrip() + "\n" for line in output.splitlines()]
    if not like.endswith(_CUT):
        return "".join(lines)
    return "".join(lines[: like.count("\n") - 1]) + _CUT


def words_of(output: str) -> set[str]:
    return set(re.findall(r"\w+", _NUMBER.sub(" ", output)))


def run(page: Path, *, write: bool = False) -> None:
    namespace = {"__name__": "example"}
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, str(page), "exec"), namespace)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("mtlbounds "):
                    output_of(line)
        else:
            prompt, _, shown = text.partition("\n")
            printed = output_of(prompt.removeprefix("$ "))
            if write:
                block = f"{prompt}\n{excerpt(printed, like=shown)}"
                page.write_text(page.read_text("utf-8").replace(text, block), "utf-8")
            elif not words_of(shown) <= words_of(printed):
                raise RuntimeError(f"{page} is stale; use --write.\n{prompt}\n{printed}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run the examples of the docs.")
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--write", action="store_true", help="paste each command's output")
    arguments = parser.parse_args()

    matplotlib.use("agg")
    warnings.simplefilter("ignore")
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/*.ipynb")]
    for page in [page.resolve() for page in arguments.pages] or sorted(pages):
        start = time.perf_counter()
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            run(page, write=arguments.write)
        print(f"{page.relative_to(ROOT)}: {time.perf_counter() - start:.1f} s", flush=True)
