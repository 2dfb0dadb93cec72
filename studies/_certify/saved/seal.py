"""The mark by which a model file shows that mtlbounds wrote it, and that nobody changed it.

It is the comment of the ZIP archive, which `numpy.load` ignores.
"""

import hashlib
import zipfile
from pathlib import Path

MARK = b"mtlbounds "
_LENGTH_BYTES = 2  # an archive ends with the length of its comment, and then the comment


def _ending(body: bytes) -> bytes:
    comment = MARK + hashlib.sha256(body).hexdigest().encode()
    return len(comment).to_bytes(_LENGTH_BYTES, "little") + comment


def sealed(archive: bytes) -> bytes:
    """An `archive` that has no comment, with the hash of its content as one."""
    body = archive[:-_LENGTH_BYTES]
    return body + _ending(body)


def is_sealed(content: bytes) -> bool:
    """Whether `content` is just as `sealed` made it."""
    body = content[: -len(_ending(b""))]
    return content == body + _ending(body)


def is_sealed_file(path: Path) -> bool:
    """Whether `path` is a sealed file, and no link to one."""
    if path.is_symlink() or not path.is_file() or not zipfile.is_zipfile(path):
        return False
    return is_sealed(path.read_bytes())
