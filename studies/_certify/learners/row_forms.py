"""The forms in which an outside estimator may get raw rows. Each is fitted on its training rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from mtl_models.internal import as_csr, as_dense, is_sparse

from ..._data.cells import value_of_word
from ..._data.columns import Columns
from ..._data.encoding import Encoding
from ..._data.limits import check_filling
from ..rows.scored import Array, Index
from .wrappers import frozen_parts, parts


class RowForm:
    """A map from raw rows to what an estimator takes."""

    def __call__(self, rows: Array) -> Any:
        raise NotImplementedError

    def batches(self, rows: Array) -> list[Index]:
        """Positions of the rows that may be mapped together."""
        return [np.arange(rows.shape[0])]


@dataclass(frozen=True)
class Matrix(RowForm):
    """Numbers as they are: sparse for a model that takes that, and otherwise an array."""

    model_name: str
    sparse: bool = False

    def __call__(self, rows: Array) -> Any:
        if self.sparse:
            return as_csr(rows)
        who = f"{self.model_name}, which takes no sparse input,"
        check_filling(rows, who, "use a model that takes it, such as LinearSVC")
        return as_dense(rows)


@dataclass(frozen=True)
class Encoded(RowForm):
    """Words and gaps as numbers, as our own models get them."""

    encoding: Encoding

    def __call__(self, rows: Array) -> Any:
        return self.encoding(rows)


@dataclass(frozen=True, eq=False)
class Frame(RowForm):
    """A data frame with names, gaps, and the categories of the training rows.

    Attributes
    ----------
    like : DataFrame
        The training frame without its rows.
    order : list of str, optional
        The columns on which a frozen model was trained.
    keeps_new_words : bool
        Whether a word that the training rows lack is added to the categories, as a frozen model
        may know it. Otherwise it becomes a gap.
    as_numbers : tuple of int
        The positions of the columns whose categories are given as the numbers that they spell.
    """

    columns: Columns
    like: pd.DataFrame
    order: list[str] | None = None
    keeps_new_words: bool = False
    as_numbers: tuple[int, ...] = ()

    def __call__(self, rows: Array) -> pd.DataFrame:
        like = self.like.copy()
        if self.keeps_new_words:
            for column in self.columns.categorical:
                new_words = sorted(set(self._new_words(rows, column)) - {""})
                like.isetitem(column, like.iloc[:, column].cat.add_categories(new_words))
        frame = _renamed(self.columns.frame(rows, like=like), self.as_numbers, _number)
        return frame if self.order is None else frame[self.order]

    def batches(self, rows: Array) -> list[Index]:
        """Rows with other new words go apart, so that no row has a say in another's categories."""
        if not (self.keeps_new_words and self.columns.categorical):
            return super().batches(rows)
        new_words = [self._new_words(rows, column) for column in self.columns.categorical]
        _, batch = np.unique(np.array(new_words, dtype=str).T, axis=0, return_inverse=True)
        return [np.flatnonzero(batch == number) for number in range(batch.max() + 1)]

    def _new_words(self, rows: Array, column: int) -> list[str]:
        """Each row's word, or "" if it is one of the categories."""
        known = set(self.like.iloc[:, column].cat.categories)
        return ["" if word in known else word for word in rows[:, column].tolist()]


@dataclass(frozen=True, eq=False)
class Filled(RowForm):
    """Another `form`, for an estimator that met no gap in some columns and cannot take one there.

    Attributes
    ----------
    fillings : dict
        By the position of such a column, its median or its most frequent word.
    words : dict
        The words that the training rows have in it. Any other is filled like a gap.
    """

    form: RowForm
    fillings: dict[int, Any]
    words: dict[int, list[str]]

    def __call__(self, rows: Array) -> Any:
        rows = rows.copy()
        for column, filling in self.fillings.items():
            cells = pd.Series(rows[:, column])
            missing = ~cells.isin(self.words[column]) if column in self.words else cells.isna()
            rows[missing.to_numpy(), column] = filling
        return self.form(rows)

    def batches(self, rows: Array) -> list[Index]:
        return self.form.batches(rows)


def row_forms(model: Any, rows: Array, columns: Columns | None) -> Iterator[RowForm]:
    """The forms to offer `model` for these training rows; first the one that a user would give."""
    matrix = Matrix(type(model).__name__, is_sparse(rows) and get_tags(model).input_tags.sparse)
    if columns is None or is_sparse(rows):
        yield matrix
        return
    frozen = _frozen_first_step(model)
    trained_on = getattr(frozen, "feature_names_in_", None)
    trained_on_array = frozen is not None and trained_on is None
    if columns.categorical or (any(columns.names) and not trained_on_array):
        order = None
        if trained_on is not None and set(trained_on) <= set(columns.names):
            order = list(trained_on)
        like = columns.frame(rows).iloc[:0].copy()
        frame = Frame(columns, like, order, keeps_new_words=bool(frozen_parts(model)))
        # Raw rows spell every category as text. A frozen encoder that was trained on numbers
        # would ignore the text in silence, while one that was trained on text refuses numbers.
        if frame.keeps_new_words and (places := _categories_of_numbers(like)):
            yield replace(frame, as_numbers=places)
        yield frame
    if not columns.categorical and trained_on is None:
        yield matrix
    # Encoding moves the columns, so it is not for a model that knows them by their place.
    needs_encoding = bool(columns.categorical) or columns.gaps(rows).any()
    if needs_encoding and not knows_columns(model):
        yield Encoded(Encoding.fit(columns, rows))


def _frozen_first_step(model: Any) -> Any:
    """The frozen estimator that gets the rows as they come, or None."""
    if model is None or isinstance(model, FrozenEstimator):
        return model
    first = model[0] if isinstance(model, Pipeline) else getattr(model, "estimator", None)
    return _frozen_first_step(first)


def knows_columns(model: Any) -> bool:
    """Whether `model` was made, or trained, for the columns of one table."""
    picks_columns = any(isinstance(part, ColumnTransformer) for part in parts(model))
    return picks_columns or bool(frozen_parts(model))


def with_digits_disguised(frame: pd.DataFrame) -> pd.DataFrame | None:
    """`frame` with no category that reads as a number, or None if it has no column of such."""
    places = _categories_of_numbers(frame)
    if not places:
        return None
    return _renamed(frame, places, lambda word: f"#{word}")


def _categories_of_numbers(frame: pd.DataFrame) -> tuple[int, ...]:
    """The positions of the columns whose categories all read as numbers."""
    return tuple(
        column
        for column, dtype in enumerate(frame.dtypes)
        if isinstance(dtype, pd.CategoricalDtype)
        and all(isinstance(value_of_word(word), float) for word in dtype.categories)
    )


def _renamed(
    frame: pd.DataFrame, places: tuple[int, ...], rename: Callable[[str], Any]
) -> pd.DataFrame:
    frame = frame.copy()
    for column in places:
        frame.isetitem(column, frame.iloc[:, column].cat.rename_categories(rename))
    return frame


def _number(word: str) -> Any:
    value = value_of_word(word)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def ready_for_gaps(
    form: RowForm, rows: Array, columns: Columns, can_score: Callable[[Array], bool]
) -> RowForm:
    """`form`, and where the estimator cannot score a gap, one filled from its training `rows`."""
    if isinstance(form, Encoded):
        return form

    def takes_gaps(places: list[int], gap: Any) -> bool:
        row = rows[:1].copy()
        row[:, places] = gap
        return can_score(row)

    fillings: dict[int, Any] = {}
    gaps = columns.gaps(rows)
    complete = [column for column in columns.numeric if not gaps[:, column].any()]
    if complete and not takes_gaps(complete, np.nan):
        fillings = {column: np.median(rows[:, column].astype(float)) for column in complete}
    words = {}
    # A frozen model gets new words as they are, and decides itself what to do with them.
    for column in () if getattr(form, "keeps_new_words", False) else columns.categorical:
        if not takes_gaps([column], ""):
            seen, counts = np.unique(rows[:, column].astype(str), return_counts=True)
            words[column] = seen.tolist()
            fillings[column] = words[column][counts.argmax()]
    return Filled(form, fillings, words) if fillings else form
