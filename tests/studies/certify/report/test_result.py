"""A report names its exact risk, and loses no term."""

import numpy as np
import pytest

import mtl_models
import studies

QUICK = {"methods": ["holdout"], "jobs": 1}
RNG = np.random.default_rng(0)
X = RNG.normal(size=(1000, 2))


def test_the_clipping_is_named_wherever_the_number_goes():
    tasks = studies.Tasks(X, X[:, 0])
    result = studies.certify(tasks, y_bound=1.5, **QUICK)
    risk = "mean squared error with labels and predictions clipped to [-1.5, 1.5]"
    assert result.risk == result.best().risk == risk
    assert set(result.to_frame()["risk"]) == {risk}
    texts = [str(result), result._repr_html_(), result.plot().get_xlabel()]
    texts += [text for name, text in result._files().items() if name != "model.npz"]
    for text in texts:
        assert risk in " ".join(text.replace("{", "").replace("}", "").split())
    rows = result.model.holdout_rows
    errors = result.model.predict(X[rows]) - X[rows, 0].clip(-1.5, 1.5)
    assert result.holdout_error == pytest.approx(np.mean(errors**2))


def test_families_that_were_not_asked_for_are_not_said_not_to_apply():
    tasks, model = studies.synthetic_tasks(sizes=40), mtl_models.MultiTaskSVC("gaussian:4")
    page = studies.certify(tasks, model, **QUICK).to_html()
    assert "do not apply" not in page
    assert "Not asked for: rademacher, stability, pac-bayes, pac-bayes-prior, deletion." in page
    page = studies.certify(tasks, model, methods=["stability", "holdout"]).to_html()
    listed = page.partition("Those that do not apply")[2].partition("</ul>")[0]
    assert listed.count("<li>") == 1
    assert "<math" not in page  # MathML needs a font that the reader may lack
