"""The six data sets of chapter 6, from the user's copies of the public files."""

import dataclasses
import gzip
import math
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .._data import Tasks, load_tasks
from .._data.readers.matlab import read_matlab
from .._data.reading import parsed_as, within
from .._data.selection import select
from .published import SHAPES

_LETTER_PAIRS = "c/e,g/y,m/n,a/g,i/j,a/o,f/t,h/n"
_VEHICLE_PARTS = tuple(f"xa{letter}.dat" for letter in "abcdefghi")


def _letter_table(path: Path) -> Tasks:
    """Taskar's table: id, letter, next id, word, position, fold, and then the pixels."""
    return load_tasks(path, label=2, drop=[1, 3, 4, 5, 6])


def _joined(*parts: Path) -> Tasks:
    return load_tasks(parts, join=True)


def _usps_array(path: Path) -> Tasks:
    """Roweis's array of shape (pixels, images, digits), with the digits in the order 1-9, 0."""
    with within(path), parsed_as("usps_all.mat"):
        array = np.roll(read_matlab(path, ["data"])["data"], 1, axis=2)
        pixels, images, digits = array.shape
        return Tasks(array.T.reshape(-1, pixels), np.repeat(np.arange(digits), images))


def _idx_array(path: Path) -> NDArray[np.uint8]:
    """An IDX file of bytes: 0, 0, 8, the number of axes, their lengths, and the values."""
    with within(path), parsed_as("an IDX file"):
        content = path.read_bytes()
        if path.suffix == ".gz":
            content = gzip.decompress(content)
        if content[:3] != b"\0\0\x08":
            raise InputError("this is not an IDX file of bytes")
        shape = np.frombuffer(content, ">u4", count=content[3], offset=4).tolist()
        values = np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape))
        return values.reshape(shape[0], math.prod(shape[1:]))


def _mnist_pair(images: Path, labels: Path) -> Tasks:
    X, y = _idx_array(images), _idx_array(labels).ravel()
    if len(X) != len(y):
        raise InputError(f"{images} has {len(X):,} images, but {labels} has {len(y):,} labels")
    # All 60,000 images would take 376 MB as float64.
    first = _first_of_each_class(y, 100)
    return Tasks(X[first], y[first])


def _first_of_each_class(y: NDArray[np.generic], count: int) -> NDArray[np.intp]:
    return np.sort(np.concatenate([np.flatnonzero(y == c)[:count] for c in np.unique(y)]))


@dataclasses.dataclass(frozen=True, kw_only=True)
class _Dataset:
    """How files become tasks. `sources` has a reader for each set of files that will do."""

    sources: dict[tuple[str, ...], Callable[..., Tasks]]
    download: str
    pairs: str | None = "all"
    per_class: int | None = None
    balance: bool = False
    scale: bool = False
    grey_levels: int = 1


_DATASETS = {
    "letter": _Dataset(
        sources={
            ("letter.npz",): load_tasks,
            ("letter.data",): _letter_table,
            ("letter.data.gz",): _letter_table,
        },
        download="http://www.seas.upenn.edu/~taskar/ocr/",
        pairs=_LETTER_PAIRS,
        per_class=200,
        balance=True,  # j has 189 rows, and Table 6.1's mean of 397 leaves i as many
    ),
    "mnist": _Dataset(
        sources={
            ("mnist_5k.npz",): load_tasks,
            ("train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"): _mnist_pair,
            ("train-images-idx3-ubyte", "train-labels-idx1-ubyte"): _mnist_pair,
            ("train-images.idx3-ubyte", "train-labels.idx1-ubyte"): _mnist_pair,
        },
        download="http://yann.lecun.com/exdb/mnist/",
        per_class=100,
        grey_levels=255,
    ),
    "usps": _Dataset(
        sources={("usps.npz",): load_tasks, ("usps_all.mat",): _usps_array},
        download="http://www.cs.nyu.edu/~roweis/data.html",
        per_class=100,
        grey_levels=255,
    ),
    "robot": _Dataset(
        sources={("sensor_readings_4.data",): load_tasks},
        download="https://archive.ics.uci.edu/dataset/194",
        per_class=250,
        scale=True,
    ),
    "vehicle": _Dataset(
        sources={("vehicle.dat",): load_tasks, _VEHICLE_PARTS: _joined},
        download="https://archive.ics.uci.edu/dataset/149",
        scale=True,
    ),
    "landmine": _Dataset(
        sources={("LandmineData.mat",): load_tasks},
        download="http://people.ee.duke.edu/~lcarin/LandmineData.zip",
        pairs=None,
        balance=True,
        scale=True,
    ),
}


def load_dataset(
    name: str, folder: str | os.PathLike[str], *, per_class: int | None = None
) -> Tasks:
    """The tasks of one data set of Table 6.1, or with `per_class` rows of each class."""
    spec = _DATASETS[name]
    read, paths = _find(name, Path(folder).expanduser())
    tasks = read(*paths)
    features, count, _ = SHAPES[name]
    with within(paths[0]):
        if rows := per_class or spec.per_class:
            first = tasks.take(_first_of_each_class(tasks.y, rows))
            tasks = dataclasses.replace(first, fixed_class_counts=True)
        tasks = dataclasses.replace(tasks, features=tasks.X / spec.grey_levels)
        tasks = select(
            tasks,
            pairs=spec.pairs,
            per_class=None,
            balance=spec.balance,
            scale=spec.scale,
            pick="first",
        )
        if (tasks.X.shape[1], len(tasks.sizes)) != (features, count):
            raise InputError(
                f"{name} has {count} tasks and {features} features, but this gives "
                f"{tasks.describe()}; the data are at {spec.download}"
            )
    # The dissertation treats the rows as independent, and a reproduction follows it.
    return dataclasses.replace(tasks, independent_rows=True)


def _find(name: str, folder: Path) -> tuple[Callable[..., Tasks], list[Path]]:
    spec = _DATASETS[name]
    for files, read in spec.sources.items():
        paths = [folder / file for file in files]
        if all(path.is_file() for path in paths):
            return read, paths
    wanted = "; or ".join(" and ".join(files) for files in spec.sources)
    problem = f"is not in {folder}" if folder.is_dir() else f"is missing: {folder} is not a folder"
    raise InputError(
        f"the data set {name} {problem}. Download it from {spec.download} and put there: {wanted}"
    )
