"""From raw rows to finite numbers: median imputation with an indicator, and one-hot encoding."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import value_of_word
from .columns import Columns
from .limits import check_values


@dataclasses.dataclass(frozen=True)
class Encoding:
    """The map that scikit-learn's ``SimpleImputer`` and ``OneHotEncoder`` fit, as plain arrays.

    A row becomes its numbers, then an indicator for each of `flagged`, then one for each category.
    A word that is none of the categories has no indicator.

    Attributes
    ----------
    medians : ndarray
        What fills a gap in each column of numbers; 0 if no number was seen.
    flagged : ndarray
        The positions, among the columns of numbers, of those in which a gap was seen.
    categories : tuple of ndarray
        The sorted words of each categorical column. A gap, "", is a word like any other.
    """

    columns: Columns
    medians: NDArray[np.float64]
    flagged: NDArray[np.intp]
    categories: tuple[NDArray[np.str_], ...]

    @classmethod
    def fit(cls, columns: Columns, rows: NDArray[Any]) -> "Encoding":
        """The encoding that these raw rows give, and that no other row has a say in."""
        numbers = rows[:, columns.numeric].astype(np.float64)
        gaps = np.isnan(numbers)
        seen = ~gaps.all(axis=0)
        medians = np.zeros(numbers.shape[1])
        if seen.any():
            medians[seen] = np.nanmedian(numbers[:, seen], axis=0)
        categories = (np.unique(rows[:, column].astype(str)) for column in columns.categorical)
        return cls(columns, medians, np.flatnonzero(gaps.any(axis=0)), tuple(categories))

    @property
    def width(self) -> int:
        """The length of an encoded row."""
        return len(self.medians) + len(self.flagged) + sum(map(len, self.categories))

    def __call__(self, rows: NDArray[Any]) -> NDArray[np.float64]:
        check_values(len(rows), self.width)
        numbers = rows[:, self.columns.numeric].astype(np.float64)
        gaps = np.isnan(numbers)
        parts = [np.where(gaps, self.medians, numbers), gaps[:, self.flagged]]
        for column, known in zip(self.columns.categorical, self.categories, strict=True):
            codes = _codes(rows[:, column].tolist(), known.tolist())
            parts.append(codes[:, None] == np.arange(len(known)))
        return np.ascontiguousarray(np.hstack(parts), dtype=np.float64)


def _codes(words: list[str], known: list[str]) -> NDArray[np.intp]:
    """The position of each word among the `known` ones, or -1.

    pandas reads 01 as 1, TRUE as True and None as a gap. So a word that is not known as it is
    spelt is looked up by its value.
    """
    by_spelling = {word: code for code, word in enumerate(known)}
    by_value = {value_of_word(word): code for word, code in reversed(by_spelling.items())}
    codes = {
        word: by_spelling.get(word, by_value.get(value_of_word(word), -1)) for word in set(words)
    }
    return np.array([codes[word] for word in words], dtype=np.intp)
