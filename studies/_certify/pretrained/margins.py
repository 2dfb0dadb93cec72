"""Certificates for classifiers that were trained elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rademacher.checks import check_exponent
from rademacher.internal import as_grams

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._core.result import hash_arrays
from ..._data import Tasks
from ..call import Call
from ..plan import Plan, plan_margins
from ..proofs import families
from ..proofs.evidence import ErcDraws, Evidence, Fitted, LiClass
from ..proofs.outcome import Outcome
from ..proofs.prove import prove
from ..records import Assumption
from ..report.build import call_text, report
from ..report.result import CertifyResult
from ..rows.dependence import refuse_dependence, signs_of_dependence
from ..rows.sampling import check_choice, members, sampling_assumptions
from ..rows.scored import ScoredRows
from . import svc


def _evidence(fitted: Fitted, held: ScoredRows | None, plan: Plan) -> Evidence:
    call = plan.call
    evidence = Evidence(
        risk=plan.risk,
        draws=ErcDraws(call.draws, call.seed),
        train=fitted.train,
        fitted=fitted,
        li_class=LiClass(),
    )
    return evidence if held is None else replace(evidence, held=held)


def _certify(function: str, outcome: Outcome, plan: Plan) -> CertifyResult:
    if isinstance(outcome.evidence.held, ScoredRows):
        unseen = Assumption("declared", "No held-out row reached the training.")
        outcome = replace(
            outcome,
            assumptions=[*outcome.assumptions, unseen],
            provisos=["the training saw no held-out row"],
        )
    claims = prove(outcome, plan)
    return report(outcome, claims, plan, f"{function}(..., {call_text(plan.recorded)})")


@progress("Certifying")
def certify_margins(
    margins: Sequence[ArrayLike],
    norms: ArrayLike,
    biases: ArrayLike | None,
    grams: Sequence[ArrayLike],
    *,
    labels: Sequence[ArrayLike] | None = None,
    holdout_margins: Sequence[ArrayLike] | None = None,
    holdout_labels: Sequence[ArrayLike] | None = None,
    r: float = 2,
    fixed_class_counts: bool = False,
    delta: float = 0.05,
    choices: int = 1,
    methods: Sequence[str] | None = None,
    draws: int = 10_000,
    seed: int = 0,
) -> CertifyResult:
    """Certify any classifier ``f_t = sum_m <w_tm, phi_m> + b_t``, whatever trained it.

    The kernels must have been fixed without these rows, and the tasks must not share rows.

    Parameters
    ----------
    margins : list of arrays
        y f_t(x) on the training rows of each task.
    norms : array of shape (T,), or (T, M) for several kernels
        The ||w_tm||, not squared. For w_tm = sum_i c_i phi_m(x_i) that is sqrt(c' K_tm c).
    biases : array of shape (T,), or None for a model without them
    grams : list
        The Grams of the training rows, as for `rademacher.erc`.
    labels : list of arrays of -1 and +1, optional
        They give the majority-class error and the errors by class, and allow a closer check.
    holdout_margins, holdout_labels : list of arrays, optional
        The same on rows that the training never saw.
    r : float in [1, inf]
        The norm in which to measure the kernel weights.
    choices : int
        The number of models that this one was chosen from, kernels included. If each of T tasks
        chose among g settings, that is g ** T.
    fixed_class_counts, delta, methods, draws, seed
        As in `certify`. Fixed class counts need the labels.

    Examples
    --------
    >>> y = np.repeat([-1.0, 1.0], [150, 250])
    >>> result = certify_margins([np.ones(400)], [1.0], None, [np.outer(y, y)], labels=[y])
    >>> round(result.baseline, 9), result.best().informative
    (0.375, True)
    """
    call = Call(
        fixed_class_counts=fixed_class_counts,
        delta=delta,
        choices=choices,
        methods=methods,
        draws=draws,
        seed=seed,
    )
    plan = plan_margins(call, families.NAMES)
    plan = replace(plan, recorded={"r": r} | plan.recorded)
    stacks = as_grams(grams)
    all_labelled = labels is not None and (holdout_margins is None or holdout_labels is not None)
    if fixed_class_counts and not all_labelled:
        raise InputError("fixed class counts need labels, and holdout_labels with held-out margins")
    train = svc.sample("margins", margins, labels, len(stacks), fixed_class_counts)
    held = None
    if holdout_margins is not None:
        parts = holdout_margins, holdout_labels, len(stacks), fixed_class_counts
        held = svc.sample("holdout_margins", *parts)
    fitted = svc.fitted(train, norms, biases, stacks, check_exponent("r", r), labels is not None)
    within = "task and class" if fixed_class_counts else "task"
    allowed = "the training margins"
    if labels is None:
        allowed = f"the sizes of {allowed}; without labels their signs cannot be checked"
    assumptions = [
        Assumption("checked", f"The Grams are valid, and the norms allow {allowed}."),
        Assumption(
            "declared",
            f"The rows are independent, also across tasks, and identically distributed within each "
            f"{within}. The margins, norms and biases belong to one model.",
        ),
    ]
    outcome = Outcome(
        evidence=_evidence(fitted, held, plan),
        task_names=range(len(stacks)),
        labels=[(-1, 1)] * len(stacks) if all_labelled else None,
        knows_labels=labels is not None,
        data_text="margins and Gram matrices as given",
        data_hash=hash_arrays([*stacks, *train.margins]),
        assumptions=assumptions,
    )
    return _certify("certify_margins", outcome, plan)


@progress("Certifying")
def certify_svc(
    models: Sequence[Any] | Mapping[Any, Any],
    tasks: Tasks,
    *,
    holdout: Tasks | None = None,
    fixed_class_counts: bool = False,
    independent_rows: bool = False,
    delta: float = 0.05,
    choices: int = 1,
    methods: Sequence[str] | None = None,
    draws: int = 10_000,
    seed: int = 0,
) -> CertifyResult:
    """Certify fitted scikit-learn SVCs, one per task.

    Parameters
    ----------
    models : list in the order of ``tasks.names``, or dict by task name
        Each was fitted on its task's rows, in their order. ``gamma="scale"`` depends on the data
        and is refused, as is a model whose settings do not give its own decisions. The deletion
        certificate needs the RBF kernel and a small `tol`.
    tasks : Tasks
        The training rows.
    holdout : Tasks, optional
        Rows of the same tasks that the training never saw.
    independent_rows : bool
        As in `certify`.
    choices, fixed_class_counts, delta, methods, draws, seed
        As in `certify_margins`.
    """
    svcs = svc.checked_svcs(models, tasks, holdout)
    by_class = fixed_class_counts or any(
        part.fixed_class_counts for part in (tasks, holdout) if part
    )
    call = Call(
        fixed_class_counts=by_class,
        delta=delta,
        choices=choices,
        methods=methods,
        draws=draws,
        seed=seed,
    )
    plan = plan_margins(call, families.NAMES)
    if holdout is not None and not independent_rows:
        signs = signs_of_dependence(holdout, members(holdout))
        refuse_dependence([*svc.seen_rows(tasks, holdout), *signs])
    fitted, distance = svc.from_svcs(svcs, tasks, by_class)
    # Rows that were taken from the same loaded tasks carry the same record.
    further = [part for part in holdout.left_out if part not in tasks.left_out] if holdout else []
    checked = (
        "The tasks share no source row, each SVC's support vectors are rows of its task, and its "
        "kernel and coefficients give its own decisions there."
    )
    held = None if holdout is None else svc.svc_sample(svcs, holdout, by_class)
    sampling = sampling_assumptions(
        tasks, members(tasks), by_class, takes_groups=False, independent_rows=independent_rows
    )
    outcome = Outcome(
        evidence=replace(_evidence(fitted, held, plan), distance=distance),
        task_names=tasks.names,
        labels=[np.asarray(model.classes_).tolist() for model in svcs],
        tasks=tasks,
        data_text=tasks.describe(),
        data_hash=tasks.hash,
        assumptions=[Assumption("checked", checked), *sampling, *check_choice(further, by_class)],
        left_out=(*tasks.left_out, *further),
    )
    return _certify("certify_svc", outcome, plan)
