"""The feature columns of a table: their names, and which of them hold words.

Raw rows are a matrix with one column for each feature. It is of float64, with NaN for a gap, unless
some column holds words. Then it is of objects, and a gap among words is "". Rows hold their own
words and no codes, so some rows tell nothing about the categories of the others.
"""

import dataclasses
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .cells import Cells
from .limits import dense
from .names import listed, matches
from .readers.frames import frame_table, is_frame
from .table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True)
class Columns:
    """What raw rows look like. It holds no value of any row.

    Attributes
    ----------
    names : tuple of str
        "" for a column without a name.
    categorical : tuple of int
        The positions of the columns of words.
    has_gaps : bool
        Whether some number is missing in the table.
    """

    names: tuple[str, ...]
    categorical: tuple[int, ...] = ()
    has_gaps: bool = False

    @property
    def numeric(self) -> list[int]:
        """The positions of the columns of numbers."""
        return [column for column in range(len(self.names)) if column not in self.categorical]

    @property
    def need_encoding(self) -> bool:
        """Whether the rows may hold anything but finite numbers."""
        return bool(self.categorical) or self.has_gaps

    def titles(self, columns: Collection[int]) -> str:
        """These columns as messages list them."""
        return listed(self.names[column] or column + 1 for column in columns)

    def gaps(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        """Which cells of these raw rows are missing."""
        missing = np.empty(rows.shape, dtype=bool)
        missing[:, self.numeric] = np.isnan(rows[:, self.numeric].astype(np.float64))
        missing[:, self.categorical] = rows[:, self.categorical].astype(object) == ""
        return missing

    def frame(self, rows: NDArray[Any], *, like: "pd.DataFrame | None" = None) -> "pd.DataFrame":
        """Raw rows as the data frame that a user would have: names, categorical dtypes and NaN.

        The categories are the sorted words of `rows`. With `like`, a frame that this method made
        of the training rows, they are that frame's, and any other word becomes a gap. A column
        without a name is called as scikit-learn calls it: x0, x1, ....

        No frame is needed if `Tasks.columns` is None, as the rows are then plain numbers without
        names. Nothing but a frame will do if `need_encoding` is true.
        """
        import pandas as pd

        series: dict[int, Any] = {}
        for column, cells in enumerate(rows.T):
            if column not in self.categorical:
                series[column] = cells.astype(np.float64)
                continue
            words = sorted(set(cells) - {""})
            known = pd.Index(words) if like is None else like.iloc[:, column].cat.categories
            series[column] = pd.Categorical.from_codes(known.get_indexer(cells), known)
        names = [name or f"x{column}" for column, name in enumerate(self.names)]
        return pd.DataFrame(series).set_axis(names, axis="columns")

    def rows_of(self, X: Any) -> NDArray[Any]:
        """The raw rows in a data frame, matched by name, or in an array, taken in their order."""
        width = len(self.names)
        table = frame_table(X if is_frame(X) else _unnamed_frame(X))
        if is_frame(X) and any(self.names):
            places = self._places_in(table)
        elif (given := len(table.names) - len(table.aside)) == width:
            places = list(range(width))
        else:
            raise InputError(f"X has {given} features, but the model takes {width}")
        cells = Cells(table, [places[column] for column in self.numeric], None)
        parts = [
            cells.words(place)
            if column in self.categorical
            else cells.numbers(place, gaps=self.need_encoding)
            for column, place in enumerate(places)
        ]
        return np.column_stack(parts)

    def _places_in(self, table: Table) -> list[int]:
        if tuple(table.names) == self.names:
            return list(range(len(self.names)))
        if "" in self.names or len(set(self.names)) < len(self.names):
            raise InputError(
                "the model's columns do not each have a name of their own, so a data frame cannot "
                "be matched to them; give an array with the columns in their original order"
            )
        found = {name: matches(name, table.names) for name in self.names}
        # A column that is another feature's to the letter cannot stand in for this one too.
        for name, places in found.items():
            others = set(self.names) - {name}
            found[name] = [place for place in places if table.names[place] not in others]
        if lacking := [name for name, places in found.items() if not places]:
            raise InputError(
                f"the data frame lacks columns that the model takes: {listed(lacking)}; it has "
                f"{listed(table.names)}"
            )
        if doubled := [name for name, places in found.items() if len(places) > 1]:
            raise InputError(f"the data frame has several columns called {listed(doubled)}")
        return [places[0] for places in found.values()]


def _unnamed_frame(X: Any) -> "pd.DataFrame":
    import pandas as pd

    cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(dense(X))
    if cells.ndim != 2:
        raise InputError(f"X must have rows and features, but its shape is {cells.shape}")
    return pd.DataFrame(cells, columns=range(1, cells.shape[1] + 1)).infer_objects()


def raw_rows(
    table: Table, features: Sequence[int], cells: Cells
) -> tuple[NDArray[Any], Columns | None]:
    """These columns of a table as raw rows, and what they are; None if they are bare numbers."""
    parts = [cells.feature(column) for column in features]
    columns = Columns(
        names=tuple(table.names[column] for column in features),
        categorical=tuple(i for i, part in enumerate(parts) if part.dtype == object),
        has_gaps=any(part.dtype != object and bool(np.isnan(part).any()) for part in parts),
    )
    worth_keeping = any(columns.names) or columns.need_encoding
    return np.column_stack(parts), columns if worth_keeping else None
