"""Model files of each kind and format. They never change, and must always predict alike."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import studies
from studies._certify.saved.functions import KINDS

FOLDER = Path(__file__).with_name("models")
FILES = sorted(FOLDER.glob("*.npz"))
EXPECTED = json.loads((FOLDER / "answers.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_stored_model_predicts_as_the_certified_one_did(name):
    model, expected = studies.load_model(FOLDER / f"{name}.npz"), EXPECTED["models"][name]
    assert model.sha256 == expected["sha256"]
    for method, old in expected["answers"].items():
        new = getattr(model, method)(EXPECTED["X"], tasks=EXPECTED["tasks"])
        if isinstance(old[0], float):
            np.testing.assert_allclose(new, old, rtol=0, atol=1e-9)
        else:
            assert new.tolist() == old


def test_a_stored_model_of_words_and_gaps_predicts_as_the_certified_one_did():
    model = studies.load_model(FOLDER / "words.npz")
    rows = pd.DataFrame({"dose": [0.5, np.nan, 2, -1], "ward": ["north", "south", None, "annex"]})
    scores = [0.0354117471, -0.6879547948, -0.130849654, -0.5224356708]
    np.testing.assert_allclose(model.decision_function(rows), scores, rtol=0, atol=1e-9)
    assert model.predict(rows).tolist() == [True, False, False, False]


def test_every_kind_of_function_and_of_output_is_stored():
    arrays = [(name, array) for path in FILES for name, array in np.load(path).items()]
    assert {str(array) for name, array in arrays if name.endswith("kind")} == set(KINDS)
    assert {"pairs", "classes", "range", "0/low", "0/radius", "1/functions"} <= dict(arrays).keys()
