"""The manual agrees with the code. docs/run_examples.py runs its examples."""

import importlib
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


@pytest.mark.parametrize("package", ["bounds", "rademacher", "mtl_models", "studies"])
def test_every_public_name_is_in_one_group_of_the_api_reference(package):
    lines = re.findall(rf"^::: {package} (.+)$", (DOCS / "api.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(" ".join(lines).split()) == sorted(importlib.import_module(package).__all__)


def test_the_table_of_what_goes_with_what_is_current():
    table = runpy.run_path(str(DOCS / "make_coverage.py"))["table"]()
    page = (DOCS / "certificates.md").read_text("utf-8")
    assert f"\n\n{table}\n\n" in page, "run python docs/make_coverage.py"


def test_the_links_of_the_readme_lead_to_files():
    # MkDocs checks the links of the manual itself.
    targets = re.findall(r"\]\((docs/[^)#]+)", (ROOT / "README.md").read_text("utf-8"))
    assert targets
    assert [target for target in targets if not (ROOT / target).exists()] == []


def test_a_pasted_output_goes_stale_with_its_words_and_not_with_its_numbers(tmp_path):
    run = runpy.run_path(str(DOCS / "run_examples.py"))["run"]
    page = tmp_path / "page.md"
    command = "mtlbounds formula mtlbounds.li_theorem10 --at T=8,N=100,R=1,s=2"
    page.write_text(f"```console\n$ {command}\nsomething else\n```\n", "utf-8")
    with pytest.raises(RuntimeError, match="stale"):
        run(page)

    run(page, write=True)
    pasted = page.read_text("utf-8")
    assert "0.1" in pasted and "something else" not in pasted
    page.write_text(pasted.replace("0.1", "0.1002"), "utf-8")
    run(page)
