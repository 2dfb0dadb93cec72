"""Compilation of the numba kernels, for all our packages. It is not public.

Kernels release the GIL and run on plain Python threads. numba's own parallel loops are avoided:
their threading layers kill a forked child, or abort when two threads call at once.

numba's cache notices a change to a kernel's own file, but not to a callee or a constant in another.
So the name under which a kernel is cached ends in a hash of all the source files in its folder, and
a kernel takes its callees and constants from that folder only.
"""

import hashlib
import inspect
import pickle
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .activity import COMPILING, report

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])


class _Announcer(event.Listener):
    """numba raises this event only for a function that it did not find in the cache."""

    def on_start(self, started: event.Event) -> None:
        report(COMPILING)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(**options: Any) -> Callable[[_Kernel], _Kernel]:
    """Compile on first use, and cache beside the source or else in the user's cache folder."""
    options = {"nogil": True, "error_model": "numpy", **options}

    def compile_(function: _Kernel) -> _Kernel:
        # numba names the files of the cache after the qualified name.
        folder = Path(inspect.getfile(function)).parent
        function.__qualname__ += "_" + _source_hash(folder)
        try:
            compiled = numba.njit(cache=True, **options)(function)
            if compiled is function:  # NUMBA_DISABLE_JIT is set
                return function
            if _cache_is_whole(Path(compiled.stats.cache_path), function.__qualname__):
                return cast(_Kernel, compiled)
        except (RuntimeError, OSError):  # no cache folder can be written, or its files not read
            pass
        return cast(_Kernel, numba.njit(**options)(function))

    return compile_


def _source_hash(folder: Path) -> str:
    """A hash of the modules in `folder`, and of this one, which sets the compiler's options."""
    digest = hashlib.sha256(numba.__version__.encode())
    for path in [Path(__file__), *sorted(folder.glob("[!.]*.py"))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _cache_is_whole(folder: Path, name: str) -> bool:
    """Whether the cached files of the kernel `name` begin and end as pickles do. Warns if not."""
    for path in folder.glob(f"*.{name}-*.nb[ic]"):
        content = path.read_bytes()
        if not (content.startswith(pickle.PROTO) and content.endswith(pickle.STOP)):
            message = f"the cache of compiled code is damaged: delete the folder {folder}"
            warnings.warn(message, stacklevel=1)
            return False
    return True
