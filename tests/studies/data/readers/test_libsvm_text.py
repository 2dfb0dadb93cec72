import numpy as np
from sklearn.datasets import dump_svmlight_file

from studies import load_tasks


def test_multilabel_libsvm_has_a_task_per_label(write):
    content = "1,3 1:0.5 2:0.25\n2 1:0.75 3:1.5\n1,2 2:0.5 3:2.5\n"
    tasks = load_tasks(write(content, "scenes.txt"))
    assert (tasks.names, tasks.rows.tolist()) == ((1, 2, 3), [0, 1, 2] * 3)
    assert tasks.X.tolist() == [[0.5, 0.25, 0], [0.75, 0, 1.5], [0, 0.5, 2.5]] * 3
    assert tasks.y.tolist() == [1, -1, 1, -1, 1, 1, 1, -1, -1]
    paths = [write(content, "0.svm"), write("2 1:4\n", "1.svm")]
    assert load_tasks(paths).names == ("0:1", "0:2", "0:3", "1:1", "1:2", "1:3")
    assert load_tasks(paths, join=True).sizes == (4, 4, 4)


def test_multilabel_libsvm_from_scikit_learn_with_a_row_of_no_label(tmp_path):
    X, Y = np.arange(1.0, 7).reshape(3, 2), np.array([[0, 0], [1, 1], [0, 1]])
    dump_svmlight_file(X, Y, path := str(tmp_path / "data.svm"), multilabel=True)
    for (features, y), column in zip(load_tasks(path).split(), Y.T, strict=True):
        assert (features.tolist(), y.tolist()) == (X.tolist(), (2 * column - 1).tolist())


def test_libsvm_files_share_their_width(write):
    paths = [write("+1 1:0.5\n-1 2:2 # note\n", "a"), write("-1 3:4\n", "b.txt")]
    tasks = load_tasks(paths)
    assert (tasks.names, tasks.X.tolist()) == (("a", "b"), [[0.5, 0, 0], [0, 2, 0], [0, 0, 4]])
    assert load_tasks(write("1 qid:7 1:1\n0 qid:3 1:2\n", "c")).names == (3, 7)
