"""An outside estimator gets what its user would give it: each is compared with a fit by hand."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier, HistGradientBoostingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.semi_supervised import LabelSpreading

from mtl_models import LinearMultiTaskClassifier
from studies import InputError, Tasks, certify

ROWS = 300
RNG = np.random.default_rng(0)
NUMBERS = pd.DataFrame(RNG.normal(size=(ROWS, 3)), columns=["age", "dose", "bmi"])
WARD = RNG.choice(["east", "north", "west"], ROWS)
TABLE = NUMBERS.assign(ward=WARD, bmi=NUMBERS.bmi.mask(RNG.random(ROWS) < 0.1))
SIGNAL = (NUMBERS.age + 2 * (WARD == "north") + RNG.normal(size=ROWS) / 3).to_numpy()
Y = np.where(SIGNAL > 1, "yes", "no")
SITE = np.resize(["a", "b"], ROWS)


def by_name(**encoder):
    columns = make_column_transformer(
        (OneHotEncoder(**encoder), ["ward"]),
        (SimpleImputer(), ["bmi"]),
        (StandardScaler(), ["age"]),
    )
    return make_pipeline(columns, LogisticRegression())


def assert_as_by_hand(model, X, y=Y, by_hand=None):
    """Certify `model`, and fit it or `by_hand` to each task's training rows, with labels from 0."""
    result = certify(Tasks(X, y, SITE), model)
    train, held = result.model.train_rows, result.model.holdout_rows
    expected = np.empty_like(y)
    for site in "ab":
        rows = train[SITE[train] == site]
        labels, numbers = np.unique(y[rows], return_inverse=True)
        copy = clone(model if by_hand is None else by_hand).fit(X.iloc[rows], numbers)
        expected[site == SITE] = labels[copy.predict(X[site == SITE])]
    np.testing.assert_array_equal(result.model.predict(X, tasks=SITE), expected)
    wrong = pd.Series(expected != y)[held].groupby(SITE[held]).mean().mean()
    assert result.holdout_error == pytest.approx(wrong)
    return result


@pytest.mark.parametrize(
    ("model", "X"),
    [
        (LabelSpreading(gamma=1), NUMBERS),
        (by_name(), TABLE),
        (HistGradientBoostingClassifier(max_iter=5), TABLE.astype({"ward": "category"})),
    ],
)
def test_an_estimator_predicts_as_if_fitted_by_hand(model, X):
    assert assert_as_by_hand(model, X).holdout_error < 0.35


def test_xgboost_gets_categories_gaps_and_labels_from_zero():
    xgboost = pytest.importorskip("xgboost")
    model = xgboost.XGBClassifier(n_estimators=5, enable_categorical=True, n_jobs=1)
    table = TABLE.astype({"ward": "category"})
    assert assert_as_by_hand(model, table).holdout_error < 0.2
    # Task b lacks the middle one of three classes.
    grades = np.where((SITE == "a") & (NUMBERS.dose > 0.5), "unsure", Y)
    assert_as_by_hand(model, table, grades)


def test_lightgbm_gets_categories_and_gaps():
    lightgbm = pytest.importorskip("lightgbm")
    model = lightgbm.LGBMClassifier(n_estimators=20, verbose=-1, n_jobs=1)
    assert assert_as_by_hand(model, TABLE.astype({"ward": "category"})).holdout_error < 0.3


def test_a_pipeline_with_a_sampler_is_fitted_and_asked_by_its_own_methods():
    pytest.importorskip("imblearn")
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import make_pipeline

    model = make_pipeline(StandardScaler(), SMOTE(random_state=0), LogisticRegression())
    assert_as_by_hand(model, NUMBERS)


@pytest.mark.parametrize("wards", [["east", "north", "west"], [1, 2, 3]])
def test_a_model_that_takes_only_numbers_gets_indicators_and_medians(wards):
    table = TABLE.assign(ward=pd.Categorical(WARD).rename_categories(wards))
    encoding = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["age", "dose", "bmi"]),
        (OneHotEncoder(), ["ward"]),
    )
    by_hand = make_pipeline(encoding, LogisticRegression())
    result = assert_as_by_hand(LogisticRegression(), table, by_hand=by_hand)
    assert len(result.model.train_rows) + len(result.model.holdout_rows) == ROWS
    assert any("got them as numbers" in one.text for one in result.assumptions)


def test_a_model_that_picks_columns_by_place_never_gets_them_moved():
    columns = make_column_transformer((StandardScaler(), [0]), remainder="passthrough")
    with pytest.raises(InputError, match=r"cannot be fitted.*could not convert string"):
        certify(Tasks(TABLE, Y), make_pipeline(columns, LogisticRegression()))


@pytest.mark.parametrize("options", [{}, {"scale": True}])
@pytest.mark.parametrize(
    ("model", "columns"),
    [
        (LogisticRegression(), ["age", "dose"]),
        (LogisticRegression(), ["age", "ward"]),
        (HistGradientBoostingClassifier(max_iter=5), ["age", "bmi", "ward"]),
        (by_name(), ["age", "bmi", "ward"]),
    ],
)
def test_new_words_and_gaps_in_the_scored_rows_change_no_fit(model, columns, options):
    if options and hasattr(model, "steps"):
        with pytest.raises(InputError, match="scale"):
            certify(Tasks(TABLE[columns], Y, SITE), model, **options)
        return
    first = certify(Tasks(TABLE[columns], Y, SITE), model, **options).model
    redrawn = TABLE.astype({"ward": object})
    redrawn.loc[first.holdout_rows[::2], "ward"] = "annex"  # it would sort first
    redrawn.loc[first.holdout_rows[::3], ["age", "ward"]] = np.nan
    second = certify(
        Tasks(redrawn[columns].astype(TABLE[columns].dtypes), Y, SITE), model, **options
    )
    np.testing.assert_array_equal(
        first.decision_function(TABLE, tasks=SITE),
        second.model.decision_function(TABLE, tasks=SITE),
    )
    again = pickle.loads(pickle.dumps(second.model))
    np.testing.assert_array_equal(
        again.predict(redrawn, tasks=SITE), second.model.predict(redrawn, tasks=SITE)
    )


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
@pytest.mark.parametrize(
    "y", [Y, Y == "yes", np.where(Y == "yes", 1, 2), np.digitize(SIGNAL, [0, 1]) + 5]
)
def test_a_frozen_model_answers_in_its_own_labels(wrap, y):
    fitted = LogisticRegression().fit(NUMBERS[["bmi", "age"]][:100], y[:100])
    result = certify(Tasks(NUMBERS[100:], y[100:]), wrap(FrozenEstimator(fitted)))
    held = 100 + result.model.holdout_rows
    expected = fitted.predict(NUMBERS[["bmi", "age"]])
    np.testing.assert_array_equal(result.model.predict(NUMBERS), expected)
    assert result.holdout_error == pytest.approx(np.mean(expected[held] != y[held]))
    assert "frozen estimator saw none" in str(result)


@pytest.mark.parametrize("positive", ["yes", "no"])
@pytest.mark.parametrize("model", [LogisticRegression(), BaggingClassifier(random_state=0)])
def test_a_frozen_model_has_its_own_auc_whichever_class_is_positive(model, positive):
    fitted = clone(model).fit(NUMBERS[:100], Y[:100])
    frozen = FrozenEstimator(fitted)
    result = certify(Tasks(NUMBERS[100:], Y[100:]), frozen, risk="auc", positive=positive)
    held = 100 + result.model.holdout_rows
    scores = result.model.decision_function(NUMBERS.iloc[held])
    expected = roc_auc_score(Y[held], fitted.predict_proba(NUMBERS.iloc[held])[:, 1])
    assert roc_auc_score(Y[held] == positive, scores) == pytest.approx(expected)


def test_a_frozen_model_gets_the_words_and_classes_that_the_training_rows_lack():
    fitted = by_name().fit(TABLE, Y)
    table, y = TABLE.assign(ward="east"), np.where(SITE == "a", Y, "no")
    model = certify(Tasks(table, y, SITE), FrozenEstimator(fitted)).model
    np.testing.assert_array_equal(model.predict(TABLE, tasks=SITE), fitted.predict(TABLE))


@pytest.mark.parametrize("wards", [[1, 2, 3], ["1", "2", "3"], [0.5, 1.0, 2.0]])
def test_a_frozen_model_gets_categories_in_the_type_that_it_knows(wards):
    table = TABLE.assign(ward=pd.Categorical(WARD).rename_categories(wards))
    fitted = by_name(handle_unknown="ignore").fit(table, Y)
    model = certify(Tasks(table, Y), FrozenEstimator(fitted)).model
    np.testing.assert_array_equal(model.predict(table), fitted.predict(table))


@pytest.mark.filterwarnings("ignore:Since FrozenEstimator does not appear to accept")
def test_frozen_models_of_other_kinds():
    joint = LinearMultiTaskClassifier().fit(NUMBERS.to_numpy(), Y, tasks=SITE)
    model = certify(Tasks(NUMBERS, Y, SITE), FrozenEstimator(joint)).model
    expected = joint.predict(NUMBERS.to_numpy(), tasks=SITE)
    np.testing.assert_array_equal(model.predict(NUMBERS, tasks=SITE), expected)

    ridge = Ridge().fit(NUMBERS, SIGNAL)
    model = certify(Tasks(NUMBERS, SIGNAL), FrozenEstimator(ridge), y_range=(-9, 9)).model
    np.testing.assert_allclose(model.predict(NUMBERS), ridge.predict(NUMBERS))

    calibrated = CalibratedClassifierCV(FrozenEstimator(by_name().fit(TABLE, Y)))
    assert certify(Tasks(TABLE, Y), calibrated, risk="balanced-error").holdout_error < 0.15


def test_a_frozen_model_with_other_labels_is_refused():
    frozen = FrozenEstimator(LogisticRegression().fit(NUMBERS, (Y == "yes") * 1))
    with pytest.raises(InputError, match=r"frozen model answers .*0.*1.* but the labels are .*no"):
        certify(Tasks(NUMBERS, Y), frozen)


class OnArrays(ClassifierMixin, BaseEstimator):
    """It is written for arrays, and for the labels `negative` and 1."""

    def __init__(self, negative=-1):
        self.negative = negative

    def fit(self, X, y):
        self.middle_ = (X[y == 1, 0].mean() + X[y != 1, 0].mean()) / 2
        return self

    def predict(self, X):
        return np.where(X[:, 0] > self.middle_, 1, self.negative)


@pytest.mark.parametrize("negative", [-1, 0])
def test_an_estimator_that_was_written_for_arrays_and_its_own_codes(negative):
    result = certify(Tasks(NUMBERS, NUMBERS.age > 0), OnArrays(negative))
    assert result.holdout_error < 0.1


@pytest.mark.parametrize(
    "model",
    [
        DummyClassifier(strategy="constant", constant="no"),
        DummyClassifier(strategy="constant", constant=-1),
        BaggingClassifier(LogisticRegression(class_weight={"no": 999})),
        HistGradientBoostingClassifier(max_iter=2, class_weight={"no": 999}),
    ],
)
def test_a_setting_reaches_the_label_that_it_names(model):
    model = certify(Tasks(NUMBERS, Y), model).model
    assert np.mean(model.predict(NUMBERS) == "no") > 0.95


class Timid(OnArrays):
    def predict_proba(self, X):
        tiny = np.exp(X[:, 0] - 100)
        return np.column_stack([1 - tiny, tiny])


def test_tiny_probabilities_keep_their_order():
    result = certify(Tasks(NUMBERS, NUMBERS.age > 0), Timid(), risk="auc")
    assert result.holdout_error == 0
