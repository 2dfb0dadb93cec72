"""The kernel models of `mtl_models`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np
from sklearn.base import is_classifier

from mtl_models import IndependentMKL, MultiTaskSVC, OneAgainstRest, minmax
from mtl_models.internal import (
    KernelEstimator,
    aim_for,
    block_norms,
    block_products,
    parse_kernels,
    replaced_member,
    stack_rows,
    support_vectors,
    svm_distance,
)
from mtl_models.kernels import Gaussian, check_gram_memory, gram_matrices, resolve
from rademacher.internal import GramEmbedding, as_grams

from ..coverage import Feature
from ..plan import ModelTraits
from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence, Fitted, LiClass, Missing, Prior, present
from ..proofs.family import training_bounds_apply
from ..rows.scored import Array, Index, Rows
from ..rows.task_rows import TaskRows, by_task
from .base import Learner, TrainingRows
from .opened import FACTORS, OpenedLearner, beyond_the_usual, scaled_weights

_DELETION_TOL = 1e-8  # the distance to the optimum is about the root of the tolerance
_COSTS = (0.3, 3.0, 30.0)


class KernelLearner(OpenedLearner):
    """f_t = sum_m <w_tm, phi_m> + b_t, with kernels that no training row has chosen."""

    kind = Feature.KERNEL_MODEL

    @staticmethod
    def accepts(model: Any) -> bool:
        """A subclass that replaces some code may do anything, so the proofs do not know it."""
        return isinstance(model, KernelEstimator) and replaced_member(model) is None

    @property
    def kernels(self) -> Sequence[Any]:
        return parse_kernels(self.model.kernels)

    @property
    def _has_median(self) -> bool:
        return any(kernel.data_dependent for kernel in self.kernels)

    @property
    def traits(self) -> ModelTraits:
        traits = super().traits
        if self._has_median:
            traits = replace(traits, fitted_aside=(*traits.fitted_aside, "the median width"))
        if isinstance(self.model, IndependentMKL):
            traits = replace(traits, why_no_new_task=traits.learns_tasks_apart)
        return traits

    def estimator(self, data: TaskRows, reference: Array, *, exact: bool) -> Any:
        model = self.seeded_copy()
        model.set_params(kernels=resolve(model.kernels, reference))
        if data.classes is not None:
            return OneAgainstRest(model)
        if exact and self._why_no_distance() is None:
            aim_for(model, _DELETION_TOL)
        return model

    def fit(
        self, data: TaskRows, train: Rows, reference: Index, *, exact: bool = False
    ) -> CertifiedModel:
        if exact and data.classes is None:
            check_gram_memory(map(len, train), len(self.kernels))
        return super().fit(data, train, reference, exact=exact)

    def evidence(self, predictor: CertifiedModel, rows: TrainingRows, known: Evidence) -> Evidence:
        if not training_bounds_apply(known.features):
            return known
        svm = predictor.estimator
        stacks = [gram_matrices(svm.kernels, X) for X in rows.mapped(predictor)]
        grams = as_grams(stacks, validate=False)
        expansion, biases = _expansion(predictor, rows.train, rows.train)
        classifier = is_classifier(svm)
        fitted = Fitted(
            present(known.train),
            block_norms(grams, expansion),
            biases if classifier else None,
            GramEmbedding(grams),
            r=float(getattr(svm, "r", 2)),
        )
        li_class = LiClass(float(getattr(svm, "s", 2)), getattr(svm, "radius_", None))
        return replace(
            known,
            fitted=fitted,
            distance=self._distance(predictor, fitted, rows),
            prior=self.prior(predictor, fitted, rows),
            li_class=li_class if classifier else None,
        )

    def _why_no_distance(self) -> str | None:
        if not isinstance(self.model, MultiTaskSVC):
            return (
                "among the kernel models, the distance to a unique optimum is known for "
                "MultiTaskSVC"
            )
        if len(self.kernels) > 1:
            return "it fails for learned kernel weights at s < 2, and is not established at s >= 2"
        if self.model.s in (1, math.inf):
            return "at s = 1 and s = inf the optimum need not be unique"
        if self.class_weighted:
            return "the distance to the optimum is known for equal class weights only"
        return None

    def _distance(
        self, predictor: CertifiedModel, fitted: Fitted, rows: TrainingRows
    ) -> float | Missing:
        """How far any prediction can be from that of the unique optimum."""
        if reason := self._why_no_distance():
            return Missing(reason)
        if "distance" not in rows.needed:
            return Missing("no family asked for it")
        if predictor._constants:
            # A task with one class has no unique optimum. That depends on the labels, so this is
            # not `Missing`, which would hand the family's share of delta to the others.
            return math.inf
        svm = predictor.estimator
        return svm_distance(
            cast(GramEmbedding, fitted.embedding).grams,
            fitted.train.y,
            fitted.train.predictions,
            by_task(svm.dual_coef_, rows.train),
            scales=svm.kernel_weights_[:, 0],
            C=np.full(len(rows.train), float(svm.C)),
            s=svm.s,
            norms=fitted.norms[:, 0],
            biases=cast(Array, fitted.biases),
        )

    def _prior_from(
        self,
        early: CertifiedModel,
        predictor: CertifiedModel,
        fitted: Fitted,
        rows: TrainingRows,
        later_rows: list[Index],
    ) -> Prior:
        grams = cast(GramEmbedding, fitted.embedding).grams
        final, _ = _expansion(predictor, rows.train, rows.train)
        first, biases = _expansion(early, rows.first_half, rows.train)
        inner = block_products(grams, first, final)
        return Prior(later_rows, block_norms(grams, first), inner, biases)

    @staticmethod
    def saved_function(fitted: Any) -> dict[str, Any]:
        vectors, coefficients = zip(*support_vectors(fitted), strict=True)
        return {
            "kind": "kernel",
            "kernels": [str(kernel) for kernel in fitted.kernels_],
            "kernel_weights": fitted.kernel_weights_,
            "counts": [rows.shape[0] for rows in vectors],
            "vectors": stack_rows(vectors),
            "coef": np.concatenate(coefficients),
            "intercept": fitted.intercept_,
        }

    def candidates(self, reference: Array, factors: Sequence[float]) -> list[Self]:
        if not self._has_median:
            return [self]
        (median,) = resolve("gaussian:median", reference)
        learners = []
        for factor in factors:
            scaled = Gaussian(factor * median.get_params()["width"])
            kernels = tuple(scaled if kernel.data_dependent else kernel for kernel in self.kernels)
            learners.append(self.with_parameters(kernels=kernels))
        return learners

    def regularisations(self) -> list[dict[str, Any]]:
        if hasattr(self.model, "C"):
            return [{"C": C} for C in _COSTS]
        return scaled_weights(self.model, "", FACTORS)

    def independent(self) -> Learner:
        if not hasattr(self.model, "class_weight"):
            r = getattr(self.model.feasible_set, "r", 2.0)
            return self.with_parameters(feasible_set=minmax.Independent(r))
        kind = IndependentMKL if len(self.kernels) > 1 else MultiTaskSVC
        return replace(self, model=kind(self.model.kernels, class_weight=self.model.class_weight))

    def matching_regularisations(self) -> list[dict[str, Any]]:
        if not hasattr(self.model, "C"):
            return []
        return beyond_the_usual("C", [self.model.C], self.independent())


def _expansion(predictor: CertifiedModel, rows: Rows, train: Rows) -> tuple[list[Array], Array]:
    """Per task, the (M, N_t) expansion of w_tm over `train` and the bias, of a fit on `rows`.

    A task of one class has w = 0, and its class as the bias.
    """
    svm = predictor.estimator
    constants = predictor._constants
    names = predictor._tasks.tolist()
    expansion = [np.zeros((len(parse_kernels(svm.kernels)), len(whole))) for whole in train]
    biases = np.array([constants.get(name, 0.0) for name in names])
    if learning := [t for t, name in enumerate(names) if name not in constants]:
        duals = by_task(svm.dual_coef_, [rows[t] for t in learning])
        for t, weights, dual in zip(learning, svm.kernel_weights_, duals, strict=True):
            expansion[t][:, np.searchsorted(train[t], rows[t])] = np.outer(weights, dual)
        biases[learning] = svm.intercept_
    return expansion, biases


LEARNER = KernelLearner
