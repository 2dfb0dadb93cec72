"""The folder of ``--out``, where a report replaces its earlier self and nothing else.

The hidden folder ``.mtlbounds`` in it holds a lock, and the SHA-256 of every file of each report.
A report is named by the stem of its JSON file.
"""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter

from .errors import InputError
from .files import create_file, prepare_folder, write_atomically

_HIDDEN = ".mtlbounds"
_RECORD = "reports.json"

Hashes = dict[str, str]  # by file name


def check_report(
    folder: Path, report: str, names: Iterable[str], *, inputs: Collection[Path] = ()
) -> None:
    """Refuse if a report with files of these `names` would replace a file that is not its own."""
    prepare_folder(folder)
    with _lock(folder):
        written = _read_record(folder).get(report, {})
        for name in {*names, *written}:
            if any(is_same_file(folder / name, path) for path in inputs):
                raise InputError(
                    f"the report would replace {folder / name}, which this run reads. "
                    "Give --out another folder"
                )
        _refuse_foreign_files(folder, names, written)


def replace_report(
    folder: Path, report: str, files: Mapping[str, bytes], *, private: Collection[str] = ()
) -> None:
    """Put `files` in the place of all the files that `report` had.

    The old files all go before the first new one comes. The JSON file goes first and comes last,
    so a report that has it is whole, wherever a run was killed.
    """
    hidden, json_name = folder / _HIDDEN, f"{report}.json"
    with _lock(folder):
        try:
            _remove_drafts(hidden)
            for name, content in files.items():
                create_file(hidden / f"{name}.part", content, private=name in private)
            record = _read_record(folder)
            written = record.get(report, {})
            _refuse_foreign_files(folder, files, written)
            for name in sorted(written, key=lambda name: name != json_name):
                (folder / name).unlink(missing_ok=True)
            record[report] = {name: _hash(content) for name, content in files.items()}
            write_atomically(hidden / _RECORD, json.dumps(record, indent=1))
            for name in sorted(files, key=lambda name: name == json_name):
                (hidden / f"{name}.part").replace(folder / name)
        except OSError as error:
            raise OSError(f"cannot write to {folder}: {error.strerror or error}") from error
        finally:
            _remove_drafts(hidden)


def is_same_file(first: Path, second: Path) -> bool:
    """Whether both paths exist and lead to one file or folder, through any links."""
    return first.exists() and second.exists() and first.samefile(second)


def _lock(folder: Path) -> FileLock:
    prepare_folder(folder / _HIDDEN)
    return FileLock(folder / _HIDDEN / "lock")


def _remove_drafts(hidden: Path) -> None:
    for draft in hidden.glob("*.part"):
        draft.unlink(missing_ok=True)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(folder: Path) -> dict[str, Hashes]:
    """The hashes of each report. A missing or damaged record vouches for no file."""
    try:
        content = (folder / _HIDDEN / _RECORD).read_bytes()
        record = TypeAdapter(dict[str, Hashes]).validate_json(content)
    except (FileNotFoundError, ValueError):
        return {}
    names = [name for hashes in record.values() for name in hashes]
    return record if all(Path(name).name == name for name in names) else {}


def _refuse_foreign_files(folder: Path, names: Iterable[str], written: Hashes) -> None:
    present = [name for name in sorted({*names, *written}) if os.path.lexists(folder / name)]
    unknown = [name for name in present if name not in written]
    edited = [
        name for name in present if name in written and not _has_hash(folder / name, written[name])
    ]
    causes = []
    if edited:
        causes.append(f"{', '.join(edited)}, changed since mtlbounds wrote it there")
    if unknown:
        causes.append(
            f"{', '.join(unknown)}, which mtlbounds has no record of writing "
            "(versions up to 0.2 kept none)"
        )
    if causes:
        raise InputError(
            f"the folder {folder} holds {'; and '.join(causes)}. Nothing was replaced. "
            "Move or delete what is named here, or give --out another folder"
        )


def _has_hash(path: Path, expected: str) -> bool:
    return path.is_file() and not path.is_symlink() and _hash(path.read_bytes()) == expected
