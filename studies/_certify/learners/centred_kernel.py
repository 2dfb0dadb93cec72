"""An SVM with one kernel, whose bounds are written about the mean of the rows set aside.

Centring changes no prediction of a model with a free bias. It shortens the rows in the kernel's
space, and the complexity shrinks with them.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from mtl_models.kernels import gram_matrices
from rademacher.internal import GramEmbedding, as_grams

from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence, Fitted, Missing, present
from ..rows.scored import Array
from .base import TrainingRows
from .kernel import KernelLearner
from .scores import outputs


def towards_centre(kernels: Any, X: Array, X_aside: Array) -> tuple[Array, float]:
    """The inner products of the rows `X` with the mean of `X_aside`, and its squared norm."""
    inner = gram_matrices(kernels, X, X_aside)[0].mean(axis=1)
    return inner, float(gram_matrices(kernels, X_aside)[0].mean())


class CentredKernelLearner(KernelLearner):
    """It trains as a `KernelLearner` does. Only a tuner chooses it."""

    def prior(self, predictor: CertifiedModel, fitted: Fitted, rows: TrainingRows) -> Missing:
        return Missing("its prior is trained without the centring of the kernel")

    def evidence(self, predictor: CertifiedModel, rows: TrainingRows, known: Evidence) -> Evidence:
        evidence = super().evidence(predictor, rows, known)
        data = rows.data
        kernels = predictor.estimator.kernels_
        aside = data.of_each_task(rows.reference, rows.train)
        grams = []
        for X, reference in zip(rows.mapped(predictor), aside, strict=True):
            X_aside, _ = predictor._features(data.tasks.features[reference])
            inner, square = towards_centre(kernels, X, X_aside)
            gram = gram_matrices(kernels, X)
            gram -= np.add.outer(inner, inner) - square
            grams.append(gram)
        # The bias of the centred model is its score at the centre.
        biases = np.array([scores.mean() for scores in outputs(predictor, data, aside)])
        embedding = GramEmbedding(as_grams(grams, validate=False))
        centred = replace(present(evidence.fitted), embedding=embedding, biases=biases)
        return replace(evidence, fitted=centred)
