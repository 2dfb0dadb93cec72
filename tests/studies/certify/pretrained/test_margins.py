"""Certificates from the margins and norms of a model that was trained elsewhere."""

import numpy as np
import pytest
from sklearn.svm import SVC

import studies
from studies import InputError

TASKS = studies.synthetic_tasks(n_tasks=2, sizes=60, n_features=3)


@pytest.mark.parametrize(
    ("svc", "cause"),
    [
        (SVC(), 'gamma="scale".*variance'),
        (SVC(kernel="sigmoid", gamma=1), "positive semidefinite"),
        (SVC(kernel="poly", gamma=1, coef0=-1), "coef0"),
    ],
)
def test_svcs_with_unsuitable_kernels_are_refused(svc, cause):
    with pytest.raises(InputError, match=cause):
        studies.certify_svc([svc.fit(*TASKS.split()[0])] * 2, TASKS)


def test_svcs_are_held_to_their_rows():
    train, held = TASKS.take(np.arange(120) % 3 > 0), TASKS.take(np.arange(120) % 3 == 0)
    svcs = [SVC(kernel="linear").fit(X, y) for X, y in train.split()]
    result = studies.certify_svc(dict(enumerate(svcs)), train, holdout=held, draws=0)
    scores = [svc.score(X, y) for svc, (X, y) in zip(svcs, held.split(), strict=True)]
    assert result.holdout_error == pytest.approx(1 - np.mean(scores))
    assert "deletion" in {one.method for one in result.skipped}
    with pytest.raises(InputError, match="not fitted on this task's rows"):
        studies.certify_svc(svcs[::-1], train)
    with pytest.raises(InputError, match="training rows too"):
        studies.certify_svc(svcs, train, holdout=TASKS)
    with pytest.raises(InputError, match="share rows"):
        studies.certify_svc(svcs, studies.load_tasks(pairs="0/1,0/2"))


def test_sorted_held_out_rows_are_shuffled_before_they_are_cut():
    held = [np.repeat([1, -1], [100, 10]), np.ones(100)]
    result = studies.certify_margins(
        [[1], [1]], [1, 1], None, [[[1]], [[1]]], holdout_margins=held, methods=["holdout"]
    )
    assert result.certificates[0].inputs["k"] >= 7
    assert result.certificates[0].informative is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"norms": [0.9]}, "larger than its norms"),
        ({"norms": [1.2], "labels": [[1, 1]]}, "larger than its norms"),
        ({"norms": [[1, 1]]}, "shape"),
        ({"norms": [1e170]}, "scale the data"),
        ({"biases": [0, 0]}, "one number for each"),
        ({"margins": [[1, np.nan]]}, "finite"),
        ({"margins": [[1, 1, 1]]}, "3 margins"),
        ({"labels": [[0, 1]]}, "-1 or"),
        ({"grams": [-np.eye(2)]}, "indefinite"),
        ({"fixed_class_counts": True}, "need labels"),
    ],
)
def test_margins_that_fit_no_model_are_refused(change, cause):
    given = {"margins": [[1, 1]], "norms": [2], "biases": None, "grams": [np.eye(2)]}
    with pytest.raises(InputError, match=cause):
        studies.certify_margins(**given | change)
