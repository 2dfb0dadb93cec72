"""Studies leave the warning filters alone, because all threads share them."""

import importlib
import warnings

import pytest
from joblib import parallel_config

import bounds
import studies
from studies._core.dispatch import dispatch


@pytest.mark.parametrize(
    "module",
    [
        "_check.members",
        "_core.dispatch",
        "_curve.subsets",
        "_experiments.reproduce_run",
        "_formula.run",
    ],
)
def test_a_module_that_threads_run_sets_no_filter(module):
    assert "warnings" not in vars(importlib.import_module(f"studies.{module}"))


def test_work_is_cancelled_without_a_warning():
    with warnings.catch_warnings(action="error"), parallel_config("threading", n_jobs=2):
        with dispatch(pow, 2, range(50)) as finished:
            position, power = next(finished)
        assert power == 2**position
        assert list(finished) == []


def test_a_statement_warns_once_and_is_not_silenced_for_others():
    with pytest.warns(bounds.UnprovedWarning) as caught:
        studies.formula("zhang2015.theorem7")
        bounds.get("zhang2015.theorem7").bibtex()
    assert len(caught) == 2
