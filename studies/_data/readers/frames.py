"""Tables that come as data frames: those of pandas, Parquet files and the built-in digits."""

import datetime
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..limits import MAX_ARRAY_BYTES, check_bytes, check_values
from ..reading import parsed_as
from ..table import Table

if TYPE_CHECKING:
    import pandas as pd

DIGIT_PAIRS = "0/1,2/3,4/5,6/7,8/9"
_DARKEST_PIXEL = 16


def digits_table() -> Table:
    """The handwritten digits of Alpaydin and Kaynak that ship with scikit-learn, in [0, 1]."""
    # This is the file that `load_digits` reads. Importing scikit-learn would take over a second.
    file = distribution("scikit-learn").locate_file("sklearn/datasets/data/digits.csv.gz")
    *pixels, classes = np.loadtxt(str(file), delimiter=",", dtype=int).T
    names = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)]
    columns = [pixel / _DARKEST_PIXEL for pixel in pixels]
    return Table([*names, "class"], [*columns, classes], range(1, len(classes) + 1))


def parquet_table(path: Path) -> Table:
    """The data frame in a Parquet file, whose size is checked from its footer."""
    import pandas as pd

    try:
        from pyarrow import parquet
    except ImportError as error:
        raise InputError(
            "Parquet files need pyarrow; install it with: python -m pip install pyarrow"
        ) from error
    with parsed_as("Parquet"), path.open("rb") as file:
        footer = parquet.read_metadata(file)
        check_values(footer.num_rows, footer.num_columns)
        groups = map(footer.row_group, range(footer.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), MAX_ARRAY_BYTES)
        return frame_table(pd.read_parquet(file, engine="pyarrow"))


def is_frame(data: object) -> bool:
    """Whether `data` is a data frame of pandas, which need not be imported for that."""
    return hasattr(data, "iloc") and hasattr(data, "columns")


def frame_table(frame: "pd.DataFrame") -> Table:
    """The columns of `frame`, then the named levels of its index, which are no features."""
    names = [str(name).strip() for name in frame.columns]
    columns = [_cells(frame.iloc[:, i]) for i in range(len(names))]
    for level, name in enumerate(frame.index.names):
        if name is not None and str(name) not in names:
            names.append(str(name))
            columns.append(_cells(frame.index.get_level_values(level).to_series()))
    row_names = [i for i, name in enumerate(names) if name == "Unnamed: 0"]
    aside = frozenset([*row_names, *range(frame.shape[1], len(names))])
    notes = tuple(f"column {i + 1} holds row names" for i in row_names)
    # Values that hardly repeat are no categories, whatever their dtype.
    categorical = frozenset(
        i
        for i, kind in enumerate(frame.dtypes)
        if kind.name == "category" and 2 * frame.iloc[:, i].nunique() <= len(frame)
    )
    return Table(names, columns, range(1, len(frame) + 1), aside, notes, categorical)


def _cells(series: "pd.Series[Any]") -> NDArray[Any]:
    values = series.to_numpy()
    if values.dtype.kind in "biuf":
        return values
    pairs = zip(series, series.isna(), strict=True)
    return np.array(["" if missing else _text(cell) for cell, missing in pairs], dtype=object)


def _text(cell: object) -> str:
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).strip()


def dates_as_text(ids: Any) -> Any:
    """Ids that are dates, spelt as in a table. Any other ids stay as they are."""
    values = np.asarray(ids, dtype=object if isinstance(ids, list | tuple) else None)
    if not values.size or not isinstance(values.flat[0], datetime.date | np.datetime64):
        return ids
    import pandas as pd

    dates = pd.Series(values.ravel())
    if dates.isna().any():
        raise InputError(f"row {dates.isna().argmax() + 1} of the ids has no date")
    return _cells(dates).astype(str).reshape(values.shape)
