"""Writing a file whole or not at all."""

import os
import uuid
from pathlib import Path

from .errors import InputError

_FOR_ALL, _FOR_OWNER = 0o666, 0o600  # the user's umask applies to both


def prepare_folder(folder: Path) -> None:
    """Create `folder` and try writing to it, so that a bad one is found before the work."""
    # On Windows, `tempfile` would retry almost for ever in a folder that cannot be written to.
    probe = folder / f".{uuid.uuid4().hex}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise InputError(f"cannot write to the folder {folder}: {error.strerror}") from error


def create_file(path: Path, content: bytes, *, private: bool = False) -> None:
    """Write a new file. Only its owner can read a `private` one, from the first byte on."""
    mode = _FOR_OWNER if private else _FOR_ALL
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Write beside `path`, then rename, so that a reader never sees half a file."""
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        create_file(partial, as_bytes(content), private=private)
        partial.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def as_bytes(content: str | bytes) -> bytes:
    """Text in UTF-8, and bytes as they are."""
    return content.encode() if isinstance(content, str) else content
