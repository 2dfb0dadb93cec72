"""Keep the model as it was given."""

from ..coverage import Feature
from .request import Request, Tuned

name = "none"
covers = frozenset(Feature)  # it reads no row, so there is nothing for a proof to cover


def tune(request: Request) -> Tuned:
    return Tuned(request.learner, candidates=1)
