"""What a model file would give away of the rows that made it."""

from collections.abc import Sequence
from typing import Any

from .write import Arrays

# A mean of one row is that row, and the weights learnt from one row are a multiple of it. A few
# rows are little better. The limit is a precaution, and no proof of privacy.
FEWEST_ROWS = 10

_ROWS_IN = {
    "vectors": "rows of the data as support vectors",
    "landmarks": "rows of the data as landmarks",
    "low": "values from rows of the data, the least and the largest of each feature",
    "categories": "values from rows of the data, the names of categories and any medians",
    "medians": "values from rows of the data, the median of each feature",
}


def _parts(arrays: Arrays) -> set[str]:
    return {part for name in arrays for part in name.split("/")}


def copied_rows(arrays: Arrays) -> str | None:
    """In words, the rows that a file holds however large the data are; None if it holds none."""
    parts = _parts(arrays)
    for part, words in _ROWS_IN.items():
        if part in parts:
            return words
    if arrays["weights"].shape[1] > 1:
        return "a series of fits, whose steps can give away rows of the data"
    return None


def thinly_covered_rows(
    arrays: Arrays, model: Any, sizes: Sequence[int], set_aside: float
) -> str | None:
    """In words, the means or weights of a file that come from too few rows to hide them.

    `sizes` are the training rows of each task, and `set_aside` is the share that gave the centres.
    """
    parts = _parts(arrays)
    fewest = min(sizes)
    if "centres" in parts:  # one for each task
        fewest = int(set_aside * min(sizes))
    if "centre" in parts:  # one for all tasks
        fewest = min(fewest, int(set_aside * sum(sizes)))
    if hasattr(model, "train_rows"):  # Pick-to-Learn fits on fewer rows than `sizes` counts
        fewest = min(fewest, len(model.train_rows) // len(sizes))
    if fewest >= FEWEST_ROWS:
        return None
    return f"means or weights that may come from fewer than {FEWEST_ROWS} rows, and give them away"
