"""The sparse text format of LIBSVM and SVMlight, read with scikit-learn."""

import io
import re
from collections.abc import Mapping

import numpy as np

from ..._core.errors import InputError
from ..limits import check_sparse
from ..reading import Options, parsed_as, within
from ..table import kept_features
from ..union import PartialTasks, part_ids, several_targets, union

_SEVERAL_LABELS = re.compile(r"(?m)^[ \t]*\d+,\d")


def is_libsvm(text: str) -> bool:
    """Whether the first line of data is a label and then only index:value pairs."""
    line = re.search(r"(?m)^[ \t]*[-+.\d][^\s#]*+[ \t]+[^\s#][^#\n]*", text[: 2**16])
    if line is None:
        return False
    first_pairs = line[0].split()[1:10]
    return all(re.match(r"(\d+|qid):[^:]*$", pair) for pair in first_pairs)


def libsvm_piece(texts: Mapping[str, str], options: Options) -> PartialTasks:
    """A task for each qid or, without those, for each text. All have the same features.

    If some row has several labels, each label makes a task: +1 where a row has it, else -1.
    """
    from sklearn.datasets import load_svmlight_files

    several = any(map(_SEVERAL_LABELS.search, texts.values()))
    with parsed_as("LIBSVM text"):
        streams = [io.BytesIO(text.encode()) for text in texts.values()]
        loaded = load_svmlight_files(streams, query_id=True, multilabel=several)
    matrices = loaded[::3]
    labels = loaded[1::3]
    qids = loaded[2::3]
    width = matrices[0].shape[1]
    targets = sorted({label for y in labels for row in y for label in row}) if several else []
    if not all(label.is_integer() for label in targets):
        raise InputError("some rows have several labels, so all labels must be whole numbers")
    copies = max(len(targets), 1)
    check_sparse(sum(map(len, labels)) * copies, width, sum(X.nnz for X in matrices) * copies)
    kept = kept_features(options, width)
    pieces = {}
    gaps = options.skip_unlabelled
    ids = part_ids(texts, options.join)
    for name, task, X, y, qid in zip(texts, ids, matrices, labels, qids, strict=True):
        with within(name if len(texts) > 1 else None):
            if len(y) == 0:
                raise InputError("there are no rows of data")
            if len(qid) not in (0, len(y)):
                raise InputError(f"only {len(qid):,} of the {len(y):,} rows have a qid")
            origin = "LIBSVM text; tasks: qid" if len(qid) else "LIBSVM text"
            task_ids = qid if len(qid) else np.full(len(y), task)
            if not several:
                pieces[name] = PartialTasks.of(X[:, kept], y, task_ids, gaps=gaps, origin=origin)
                continue
            features = X[:, kept]
            origin += "; a task for each label"
            signs = {
                int(label): np.array([1 if label in row else -1 for row in y]) for label in targets
            }
            pieces[name] = several_targets(
                {
                    t: PartialTasks.of(features, s, task_ids, origin=origin)
                    for t, s in signs.items()
                },
                by_task=len(qid) > 0 or len(set(ids)) > 1,
            )
    return union(pieces)
