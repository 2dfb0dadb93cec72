from ._convergence import rough_fits as rough_fits
from ._kernel.base import (
    KernelEstimator as KernelEstimator,
    aim_for as aim_for,
    is_precomputed as is_precomputed,
    row_blocks as row_blocks,
    support_vectors as support_vectors,
)
from ._kernel.distance import (
    block_norms as block_norms,
    block_products as block_products,
    svm_distance as svm_distance,
)
from ._kernel.solvers.multi_kernel import KernelProblem as KernelProblem
from ._linear.counted import fit_counted as fit_counted
from ._linear.distance import (
    prediction_errors as prediction_errors,
    safe_gap as safe_gap,
    summed_error as summed_error,
)
from ._linear.enclosure import enclosures as enclosures
from ._linear.estimators import (
    LARGEST as LARGEST,
    LinearMultiTask as LinearMultiTask,
    check_sizes as check_sizes,
    kinks_of as kinks_of,
    loss_of as loss_of,
    penalty_of as penalty_of,
    training_labels as training_labels,
)
from ._linear.removal import Refitter as Refitter
from ._linear.solvers.rows import task_products as task_products
from ._linear.unmodified import (
    check_unmodified as check_unmodified,
    replaced_member as replaced_member,
)
from ._memory import (
    GRAM_SCRATCH as GRAM_SCRATCH,
    Footprint as Footprint,
    limit as limit,
    require as require,
)
from ._ridge import (
    NO_PENALTY as NO_PENALTY,
    BasisRidge as BasisRidge,
    ridge_products as ridge_products,
    solve_ridge as solve_ridge,
    with_ones as with_ones,
)
from ._rows import (
    Matrix as Matrix,
    as_csr as as_csr,
    as_dense as as_dense,
    column_range as column_range,
    compact as compact,
    is_sparse as is_sparse,
    largest_magnitude as largest_magnitude,
    row_keys as row_keys,
    row_lengths as row_lengths,
    scale_rows as scale_rows,
    squared_lengths as squared_lengths,
    stack_rows as stack_rows,
    stored_values as stored_values,
    task_scores as task_scores,
    with_column as with_column,
    with_values as with_values,
)
from ._task_ids import (
    TaskClassifier as TaskClassifier,
    TaskEstimator as TaskEstimator,
    TaskRegressor as TaskRegressor,
    index_tasks as index_tasks,
    rows_by_task as rows_by_task,
)
from ._unit_rows import (
    Centres as Centres,
    UnitRowClassifier as UnitRowClassifier,
    unit_rows as unit_rows,
)
from .kernels import parse_kernels as parse_kernels
from .penalties._covariance import FixedCovariance as FixedCovariance
