"""What the other packages of mtlbounds use of this one beyond its API. It is not public."""

from ._clarabel import solve_quietly as solve_quietly
from ._embeddings import (
    TILE as TILE,
    Embedding as Embedding,
    GramEmbedding as GramEmbedding,
    KernelRows as KernelRows,
    Landmarks as Landmarks,
    Tiles as Tiles,
    Unstored as Unstored,
)
from ._erc import Simulation as Simulation, plan as plan
from ._estimate import betting_limit as betting_limit
from ._grams import MOST_FACTORED as MOST_FACTORED, Grams as Grams, as_grams as as_grams
from ._pieces import Each as Each, in_turn as in_turn
from ._samplers.iid import IndependentSampler as IndependentSampler
from ._supremum import MAX_NODES as MAX_NODES, Solver as Solver, ThetaProblem as ThetaProblem
from ._supremum.closed import Array as Array
from .classes._base import HypothesisClass as HypothesisClass
from .classes._specs import class_from_spec as class_from_spec, class_specs as class_specs
