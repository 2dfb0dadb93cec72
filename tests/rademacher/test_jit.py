import ast
import importlib
import re
import shutil
import sys
from pathlib import Path

import numba
import pytest

import rademacher

CALLEE = "from rademacher.jit import kernel\n@kernel()\ndef step():\n    return {}\n"
CALLER = """
from rademacher.jit import kernel
from .callee import step
from .constants import SHIFT
@kernel()
def add(x):
    return x + step() + SHIFT
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "tiny"
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "constants.py").write_text("SHIFT = 0")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    return folder


def run():
    """The value of add(1) as a new process would find it, and where its code came from."""
    try:
        add = importlib.import_module("tiny.caller").add
        return add(1), "loaded" if add.stats.cache_hits else "compiled"
    finally:
        for name in ("tiny", "tiny.caller", "tiny.callee", "tiny.constants"):
            sys.modules.pop(name, None)


def test_an_upgrade_of_a_callee_or_a_constant_in_another_file_is_noticed(package):
    assert run() == (2, "compiled")
    assert run() == (2, "loaded")
    (package / "callee.py").write_text(CALLEE.format(21))
    assert run() == (22, "compiled")
    (package / "constants.py").write_text("SHIFT = 100")
    assert run() == (122, "compiled")
    (package.parent / "unrelated.py").touch()
    assert run() == (122, "loaded")


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:40], lambda _: b"text."], ids=["0", "cut", "text"]
)
def test_a_damaged_cache_gets_one_line_whose_advice_works(package, suffix, damage):
    run()
    (file,) = package.rglob(f"caller.*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    with pytest.warns(UserWarning, match="damaged") as caught:
        assert run() == (2, "compiled")
    (warning,) = caught
    shutil.rmtree(re.fullmatch(".*delete the folder (.*)", str(warning.message))[1])
    assert run() == (2, "compiled")
    assert run() == (2, "loaded")


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is elsewhere")
def test_kernels_run_where_no_cache_folder_can_be_made(package, monkeypatch):
    (package / "__pycache__").write_text("no folder")
    monkeypatch.setenv("XDG_CACHE_HOME", str(package / "__pycache__"))
    assert run() == (2, "compiled")
    assert run() == (2, "compiled")


def names_from_other_folders(module):
    for node in module.body:
        if isinstance(node, ast.ImportFrom):
            source = node.module or ""
            if node.level > 1 or source.startswith(("rademacher", "mtl_models")):
                yield from (alias.asname or alias.name for alias in node.names)


def test_no_kernel_reads_a_name_from_another_folder():
    """The hash in its cached name would not cover it."""
    root = Path(rademacher.__file__).parents[1]
    kernels = 0
    for name in ("rademacher", "mtl_models", "studies"):
        for path in (root / name).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            if "@kernel(" not in source:
                continue
            module = ast.parse(source)
            outside = set(names_from_other_folders(module))
            for node in ast.walk(module):
                if "kernel(" in "".join(map(ast.unparse, getattr(node, "decorator_list", []))):
                    kernels += 1
                    parts = [part for line in node.body for part in ast.walk(line)]
                    read = {part.id for part in parts if isinstance(part, ast.Name)}
                    assert not read & outside, (path, node.name)
    assert kernels > 30
