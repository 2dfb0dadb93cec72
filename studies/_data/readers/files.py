"""Which files to read, and with which reader."""

import dataclasses
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from mtl_models.internal import compact

from ..._core.errors import InputError
from ..limits import MAX_ARRAY_BYTES, MAX_TABLE_BYTES, MAX_VALUES, check_total
from ..names import counted, items, listed, natural_order
from ..reading import Options, check_file, within
from ..table import Table
from ..tasks import SourceFile, Tasks
from ..union import PartialTasks, part_ids, union
from .arff_text import arff_table
from .array_files import affordable, read_variables, variable_sizes
from .frames import parquet_table
from .libsvm_text import is_libsvm, libsvm_piece
from .sheets import sheet_tables
from .tabular import tables_piece
from .text import COMPRESSED, delimited_table, read_text
from .variables import variables_piece

_SUFFIXES = {
    "text": (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ""),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "parquet": (".parquet", ".pq"),
    "arff": (".arff",),
    "libsvm": (".libsvm", ".svm", ".svmlight"),
    "npz": (".npz", ".npy"),
    "mat": (".mat",),
}
_FORMATS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_OF_TABLES = ("task", "label", "group", "categorical")
_OPTIONS = {
    "text": (*_OF_TABLES, "header", "skip", "separator", "decimal", "encoding"),
    "xlsx": (*_OF_TABLES, "header", "skip", "sheet", "decimal"),
    "parquet": (*_OF_TABLES, "decimal"),
    "arff": (*_OF_TABLES, "encoding"),
    "libsvm": ("encoding",),
    "npz": ("task", "label", "group", "axes"),
    "mat": ("task", "label", "group", "axes"),
}
_FOREIGN = (".pkl", ".pickle", ".joblib", ".pt", ".zip", ".rds", ".rdata")
_JSON = (".json", ".jsonl", ".ndjson")
_NOT_DATA = re.compile(r"(readme|licen[cs]e|index|_success)(\.txt)?", re.IGNORECASE)


def files_tasks(paths: Sequence[Path], options: Options) -> Tasks:
    """The tasks in some files and folders."""
    files, unread, contents = _contents(paths, options)
    with within(paths[0] if len(paths) == 1 else None):
        tasks = _combined(contents, options).finished()
    source = files[0].name if len(files) == 1 else counted(len(files), "file")
    notes = [source, tasks.origin]
    if unread:
        notes.append(f"files not read: {listed(unread)}")
    rows = tasks.features
    if rows.shape[0] * rows.shape[1] <= MAX_VALUES:
        rows = compact(rows)
    return dataclasses.replace(tasks, features=rows, origin="; ".join(notes), files=_hashed(files))


def files_tables(
    paths: Sequence[Path], options: Options
) -> tuple[dict[str, Table], tuple[SourceFile, ...]]:
    """The tables in some files and folders, by the names their tasks would have; and the files."""
    files, _, contents = _contents(paths, options)
    for content in contents.values():
        if content.kind != "table":
            raise InputError(f"{content.path.name} holds no table with columns; save it as CSV")
    return _tables(contents), _hashed(files)


def _hashed(files: Sequence[Path]) -> tuple[SourceFile, ...]:
    """The hash of each file. A pipe cannot be read twice, and is left out."""
    hashed = []
    for file in filter(Path.is_file, files):
        with file.open("rb") as stream:
            hashed.append(SourceFile(file.name, hashlib.file_digest(stream, "sha256").hexdigest()))
    return tuple(hashed)


def _contents(
    paths: Sequence[Path], options: Options
) -> tuple[list[Path], list[str], dict[str, "_Content"]]:
    """The files that are read, those that are not, and what the former hold."""
    if options.format not in (None, *_SUFFIXES):
        raise InputError(f"--format must be one of {', '.join(_SUFFIXES)}, not {options.format!r}")
    files, unread = _expanded(paths, options)
    contents = {}
    cells = 0
    for name, file in _by_name(files).items():
        with within(file):
            contents[name] = _read(file, options)
        tables = contents[name].tables.values()
        cells += sum(len(table.names) * len(table.row_numbers) for table in tables)
        cells += sum(contents[name].sizes.values())
        check_total(cells, "read fewer files, " if len(files) > 1 else "")
    return files, unread, contents


def _tables(contents: dict[str, "_Content"]) -> dict[str, Table]:
    tables = {}
    for name, content in contents.items():
        for sheet, table in content.tables.items():
            parts = []
            if len(contents) > 1:
                parts.append(name)
            if len(content.tables) > 1:
                parts.append(sheet)
            tables[":".join(parts)] = table
    return tables


def _unpacked_name(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() in COMPRESSED else file


def _expanded(paths: Sequence[Path], options: Options) -> tuple[list[Path], list[str]]:
    """The files, with each folder replaced by its data files; and the rest of the folders."""
    files = []
    unread = []
    for path in paths:
        with within(path):
            check_file(path, MAX_ARRAY_BYTES)
            if not path.is_dir():
                files.append(path)
                continue
            data_files, others = _folder_files(path, options)
        files += data_files
        unread += others
    if not files:
        raise InputError("the list of files is empty")
    return files, unread


def _folder_files(folder: Path, options: Options) -> tuple[list[Path], list[str]]:
    """The data files of a folder, and the names of its other entries."""
    files = []
    unread = []
    for entry in sorted(folder.iterdir(), key=lambda entry: natural_order(entry.name)):
        if entry.name.startswith((".", "~$")):  # hidden files, and Excel's locks
            continue
        readable = options.format or _unpacked_name(entry).suffix.lower() in _FORMATS
        if readable and not entry.is_dir() and not _NOT_DATA.fullmatch(entry.name):
            files.append(entry)
        else:
            unread.append(entry.name)
    # A Parquet file that lies beside other data files is usually a copy of one of them.
    copies = [file for file in files if file.suffix.lower() in _SUFFIXES["parquet"]]
    if not options.format and len(copies) < len(files):
        files = [file for file in files if file not in copies]
        unread += [file.name for file in copies]
    if not files:
        raise InputError("the folder has no data file; for other endings, give --format")
    return files, unread


def _by_name(files: list[Path]) -> dict[str, Path]:
    """The files by the names of their tasks: their stems, unless those repeat.

    Then the names are the paths from the folder that the files share, which no report records.
    """
    if len({file.resolve() for file in files}) < len(files):
        raise InputError("the same file is given twice")
    stems = {_unpacked_name(file).stem: file for file in files}
    if len(stems) == len(files):
        return stems
    shared = os.path.commonpath([file.absolute() for file in files])
    return {file.absolute().relative_to(shared).as_posix(): file for file in files}


@dataclasses.dataclass(frozen=True)
class _Content:
    """What one file holds: tables by sheet, LIBSVM text, or arrays that are yet to be read."""

    path: Path
    kind: str
    tables: dict[str, Table] = dataclasses.field(default_factory=dict)
    text: str = ""
    sizes: dict[str, int] = dataclasses.field(default_factory=dict)
    too_large: tuple[str, ...] = ()


def _read(file: Path, options: Options) -> _Content:
    suffix = _unpacked_name(file).suffix.lower()
    if options.format is None and suffix in _FOREIGN + _JSON:
        foreign = "JSON" if suffix in _JSON else suffix
        raise InputError(
            f"{foreign} files are not read; save the data as one of {', '.join(_SUFFIXES)}, "
            "or pass a data frame to studies.load_tasks"
        )
    kind = options.format or _FORMATS.get(suffix, "text")
    check_file(file, MAX_ARRAY_BYTES if kind in ("npz", "mat", "parquet") else MAX_TABLE_BYTES)
    text = read_text(file, options.encoding) if "encoding" in _OPTIONS[kind] else ""
    if options.format is None and kind == "text" and is_libsvm(text):
        kind = "libsvm"
    options.check_apply(f"{kind} files", "format", "join", *_OPTIONS[kind])
    if kind == "xlsx":
        return _Content(file, "table", sheet_tables(file, options))
    if kind == "parquet":
        return _Content(file, "table", {"": parquet_table(file)})
    if kind in ("npz", "mat"):
        all_sizes = variable_sizes(file, kind)
        named = items("features", options.features)
        if named:
            for role in ("label", "task", "group"):
                named += items(role, getattr(options, role))
        sizes = affordable(all_sizes, named)
        too_large = tuple(name for name in all_sizes if name not in sizes)
        return _Content(file, kind, sizes=sizes, too_large=too_large)
    if kind in ("text", "arff"):
        table = arff_table(text) if kind == "arff" else delimited_table(text, options)
        return _Content(file, "table", {"": table})
    return _Content(file, kind, text=text)


def _combined(contents: dict[str, _Content], options: Options) -> PartialTasks:
    kinds = {content.kind: content.path.name for content in contents.values()}
    if len(kinds) > 1:
        raise InputError(f"the files {listed(kinds.values())} are of different formats")
    if "libsvm" in kinds:
        return libsvm_piece({name: content.text for name, content in contents.items()}, options)
    if "table" in kinds:
        return tables_piece(_tables(contents), options)
    pieces = {}
    ids = part_ids(contents, options.join)
    for (name, content), task in zip(contents.items(), ids, strict=True):
        with within(content.path.name if len(contents) > 1 else None):
            variables = read_variables(content.path, content.kind, content.sizes)
            read = {variable.partition(".")[0] for variable in variables}
            has_object = any(
                stored not in read and not stored.startswith("__") for stored in content.sizes
            )
            if content.kind == "mat" and has_object and None in (options.features, options.label):
                raise InputError(
                    "it holds a MATLAB object, such as a table or a string array, which cannot be "
                    "read and may be the labels or tasks; convert it with table2array or cellstr, "
                    "or name the variables to read with --features and --label"
                )
            pieces[name] = variables_piece(variables, options, task)
        if content.too_large:
            pieces[name] = pieces[name].noted(f"too large to read: {listed(content.too_large)}")
        check_total(sum(piece.tasks.features.size for piece in pieces.values()))
    return union(pieces)
