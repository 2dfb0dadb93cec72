"""The deletion certificate needs a fit that is close to the optimum."""

import numpy as np
import pytest

import studies
from mtl_models import LinearMultiTaskClassifier, TraceNorm
from studies import Tasks

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


X = np.random.default_rng(0).normal(size=(120, 2))
IDS = np.arange(120) % 2
CLASSES, REAL = Tasks(X, X[:, 0] > 0, IDS), Tasks(X, X[:, 0].clip(-0.9, 0.9), IDS)


@pytest.mark.parametrize("remedy", [{"tol": 1e-8}, {"penalty": TraceNorm(0, 30)}])
def test_a_fit_too_far_from_the_optimum_for_deletion(remedy):
    model = LinearMultiTaskClassifier(TraceNorm(0.01, 0.01), tol=0.5)
    options = {"methods": ["deletion"], "kappa": 3}
    skipped = studies.certify(CLASSES, model, **options).skipped
    assert (
        "lower tol, or regularise more" in {one.method: one.reason for one in skipped}["deletion"]
    )
    assert (
        studies.certify(CLASSES, model.set_params(**remedy), **options).best().method == "deletion"
    )
