from . import (
    kernels as kernels,
    losses as losses,
    minmax as minmax,
    model_selection as model_selection,
    penalties as penalties,
)
from ._kernel.group_norm import MultiTaskSVC as MultiTaskSVC
from ._kernel.machines import (
    MultiKernelOneClassSVM as MultiKernelOneClassSVM,
    MultiKernelRidge as MultiKernelRidge,
    MultiKernelSVC as MultiKernelSVC,
    MultiKernelSVDD as MultiKernelSVDD,
)
from ._kernel.methods import (
    AverageMTL as AverageMTL,
    ConicMTL as ConicMTL,
    IndependentMKL as IndependentMKL,
    ParetoPathMTL as ParetoPathMTL,
    PartiallySharedMTL as PartiallySharedMTL,
    SparseMTL as SparseMTL,
)
from ._linear.estimators import (
    LinearMultiTaskClassifier as LinearMultiTaskClassifier,
    LinearMultiTaskRegressor as LinearMultiTaskRegressor,
)
from ._one_against_rest import OneAgainstRest as OneAgainstRest
from ._ridge import (
    Basis as Basis,
    SharedRidge as SharedRidge,
    SharedRidgeClassifier as SharedRidgeClassifier,
)
from .penalties import (
    L21 as L21,
    CustomPenalty as CustomPenalty,
    DirtyModel as DirtyModel,
    GraphLaplacian as GraphLaplacian,
    LearnedCovariance as LearnedCovariance,
    LowRankGroupSparse as LowRankGroupSparse,
    LowRankSparse as LowRankSparse,
    MeanRegularised as MeanRegularised,
    RobustFeatures as RobustFeatures,
    SquaredTraceNorm as SquaredTraceNorm,
    TaskCovariance as TaskCovariance,
    TraceNorm as TraceNorm,
)
