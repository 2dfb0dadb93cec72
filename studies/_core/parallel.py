"""Independent pieces of work on local cores, through joblib, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self, TypeVar

from .errors import InputError
from .progress import progress

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

    from .cluster import Cluster

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


class Workers:
    """Where a study's pieces run. The results do not depend on the choice.

    Every piece gets one BLAS and one OpenMP thread, wherever it runs: cores are not
    oversubscribed, and sums are taken in the same order.

    Parameters
    ----------
    jobs : int, optional
        The most local cores to use; None or -1 for all. With 1 the work stays in this process.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the work.
    threads : bool
        Use local threads, not processes. They start at once and copy nothing, which suits work
        that is spent in compiled code without the GIL.

    Examples
    --------
    >>> with Workers(jobs=1) as workers:
    ...     workers.map(pow, 2, [3, 4])
    [8, 16]
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, *, threads: bool = False
    ) -> None:
        if jobs is not None and not (isinstance(jobs, Integral) and (jobs >= 1 or jobs == -1)):
            raise InputError(
                f"jobs must be a whole number of at least 1, or -1 for all cores, not {jobs!r}"
            )
        self._jobs = jobs
        self._scheduler = scheduler
        self._threads = threads
        self._cluster: Cluster | None = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._cluster = _connect(self._scheduler)
        return self

    def __exit__(self, *error: object) -> None:
        if self._cluster is not None:
            self._cluster.close()
            self._cluster = None

    def map(
        self,
        function: Callable[[_Shared, _Item], _Value],
        shared: _Shared,
        items: Iterable[_Item],
        description: str | None = None,
    ) -> list[_Value]:
        """``function(shared, item)`` for each item, in order.

        `shared` reaches each worker once, and `function` must leave it unchanged. With a
        `description`, progress and the time left are shown on standard error.
        """
        values: dict[int, _Value] = {}
        self.each(function, shared, list(items), values.__setitem__, description)
        return [values[position] for position in range(len(values))]

    def each(
        self,
        function: Callable[[_Shared, _Item], _Value],
        shared: _Shared,
        items: Sequence[_Item],
        receive: Callable[[int, _Value], object],
        description: str | None = None,
        *,
        at_once: int | None = None,
    ) -> None:
        """As `map`, but call ``receive(position, value)`` here as soon as a piece is done.

        No more than `at_once` pieces share this machine's memory.
        """
        if not items:
            return
        with ExitStack() as stack:
            advance = stack.enter_context(progress(description, len(items)))
            for position, value in self._start(function, shared, items, stack, at_once):
                receive(position, value)
                advance()

    def _start(
        self,
        function: Callable[..., Any],
        shared: Any,
        items: Sequence[Any],
        stack: ExitStack,
        at_once: int | None,
    ) -> Iterator[tuple[int, Any]]:
        """Start the work, and leave on `stack` what must last until it is over."""
        if self._scheduler is not None:
            if self._cluster is None:
                raise RuntimeError("Workers must be used in a with statement")
            return stack.enter_context(self._cluster.run(function, shared, items))

        from threadpoolctl import ThreadpoolController

        pools = ThreadpoolController()
        stack.enter_context(pools.limit(limits=1))
        cores = 1 if len(items) == 1 else self._cores()
        cores = min(cores, at_once or cores)
        if cores == 1:
            return enumerate(function(shared, item) for item in items)

        import joblib

        from .dispatch import dispatch

        if self._threads:
            stack.enter_context(joblib.parallel_config("threading", n_jobs=cores))
            limited = partial(_with_one_thread, pools, function)
            return stack.enter_context(dispatch(limited, shared, items))

        from .processes import run_in_processes

        return stack.enter_context(run_in_processes(function, shared, items, cores=cores))

    def _cores(self) -> int:
        if self._jobs == 1:
            return 1
        from joblib import cpu_count

        return cpu_count() if self._jobs in (None, -1) else min(self._jobs, cpu_count())


def _with_one_thread(
    pools: "ThreadpoolController", function: Callable[..., Any], shared: Any, item: Any
) -> Any:
    """Run a piece in a worker thread, which the OpenMP limit of the calling thread does not reach.

    The limit is not restored: the thread ends with the work, and others may still be running.
    """
    pools.limit(limits=1)
    return function(shared, item)


def _connect(address: str) -> "Cluster":
    try:
        from .cluster import Cluster
    except ImportError as error:
        raise InputError(
            "running on a cluster needs the extra mtlbounds[cluster]: "
            "pip install 'dask[distributed]'"
        ) from error
    return Cluster(address)
