import subprocess
import sys

import click
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings, strategies as st
from sklearn.datasets import load_digits
from sklearn.preprocessing import minmax_scale

from studies import InputError, load_tasks
from studies._data.options import data_options

FRAME = pd.DataFrame({"u": np.arange(8.0) ** 2, "v": 3, "class": list("abcabcaa")})


@click.command()
@data_options
def command(source):
    click.echo((source.options, source.load().sizes))


def test_digits_are_disjoint_pairs_on_a_fixed_scale():
    tasks = load_tasks()
    X, y = load_digits(return_X_y=True)
    assert tasks.names == ("0/1", "2/3", "4/5", "6/7", "8/9")
    assert not (tasks.shares_rows or tasks.scaled or tasks.fixed_class_counts)
    np.testing.assert_array_equal(tasks.X * 16, X[tasks.rows])
    np.testing.assert_array_equal(tasks.y, y[tasks.rows])
    assert list(tasks.feature_names) == load_digits().feature_names


def test_pairs_keep_labels_and_source_rows():
    tasks = load_tasks(FRAME, pairs="c/a, B/c")
    assert (tasks.names, tasks.shares_rows) == (("b/c", "c/a"), True)
    assert ["".join(y) for _, y in tasks.split()] == ["bcbc", "acacaa"]
    np.testing.assert_array_equal(tasks.X[:, 0], tasks.rows**2)
    assert load_tasks(FRAME, pairs=[("c", "a"), ("b", "c")]).hash == tasks.hash
    assert load_tasks(FRAME, pairs="all").names == ("a/b", "a/c", "b/c")


def test_per_class_and_balance_can_keep_the_first_rows():
    tasks = load_tasks(FRAME, per_class=1, pick="first")
    assert (tasks.rows.tolist(), tasks.fixed_class_counts) == ([0, 1, 2], True)
    tasks = load_tasks(FRAME, pairs="a/b", balance=True, pick="first")
    assert (tasks.rows.tolist(), tasks.fixed_class_counts) == ([0, 1, 3, 4], True)
    with pytest.warns(UserWarning, match="only 2 rows"):
        assert load_tasks(FRAME, per_class=3).sizes == (7,)


def test_scale_is_fitted_on_the_rows_that_are_kept():
    tasks = load_tasks(FRAME, per_class=2, scale=True, pick="first")
    assert tasks.scaled
    np.testing.assert_allclose(tasks.X, minmax_scale(FRAME[["u", "v"]][:6]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pairs": "a/z"}, "no class 'z'; the classes are 'a', 'b', 'c'"),
        ({"pairs": "a/a"}, "against itself"),
        ({"pairs": "a/b,b/a"}, "twice"),
        ({"pairs": "a-b"}, "pairs such as"),
        ({"per_class": 0}, "at least 1"),
        ({"balance": True, "task": "u"}, "task 0 has one"),
        ({"drop": "0"}, "positions run from 1 to 3"),
        ({"drop": "u,v"}, "no column is left"),
        ({"task": 1, "label": "U"}, "both --task and --label"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        load_tasks(FRAME, **options)


def test_real_labels_have_no_classes():
    with pytest.raises(InputError, match="real-valued"):
        load_tasks(FRAME.assign(**{"class": FRAME.u / 7}), per_class=2)


SYNTAX = st.text("abcuv0123,/- ²", max_size=7) | st.text(max_size=3) | st.just("all")


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=200)
@given(
    st.dictionaries(st.sampled_from(["task", "label", "drop", "features", "pairs"]), SYNTAX),
    st.none() | st.integers(-1, 3),
    st.booleans(),
)
def test_any_option_text_ends_in_tasks_or_an_input_error(options, per_class, balance):
    try:
        tasks = load_tasks(FRAME, per_class=per_class, balance=balance, **options)
    except InputError as error:
        assert "--" in str(error)
    else:
        assert set(tasks.rows) <= set(range(8))


def test_a_command_gets_the_options_given_and_says_what_it_read(write):
    paths = [str(write("1,0\n2,1\n", "a.csv")), str(write("3,1\n", "b.csv"))]
    result = CliRunner().invoke(command, [*paths, "--no-header", "--label", "2"])
    assert result.stdout == "({'label': '2', 'header': False}, (2, 1))\n"
    assert " ".join(result.stderr.split()) == (
        "Read 2 tasks, 3 rows (1 to 2 per task), 1 feature, two-class label "
        "(2 files; label: column 2; no header)"
    )
    assert CliRunner().invoke(command, paths[:1]).stdout == "({}, (2,))\n"


def test_imports_stay_light():
    code = (
        "import sys, studies._data.options; assert 'numpy' not in sys.modules; "
        "studies.load_tasks; print(*{'pandas', 'scipy.io', 'sklearn', 'h5py'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_random_pick_gives_every_row_the_same_chance():
    picks = [load_tasks(FRAME, per_class=1, pick="random", seed=seed).rows for seed in range(200)]
    shares = np.bincount(np.concatenate(picks)) / 200
    np.testing.assert_allclose(shares, 1 / np.array([4, 2, 2, 4, 2, 2, 4, 4]), atol=0.1)
    assert load_tasks(FRAME, per_class=1, pick="random", seed=5).rows.tolist() == list(picks[5])
    with pytest.raises(InputError, match="first or random"):
        load_tasks(FRAME, pick="last")


def test_rows_keeps_so_many_of_each_task():
    frame = pd.DataFrame({"task": np.arange(8) % 2, "x": 1, "y": np.arange(8) / 3})
    with pytest.raises(InputError, match="--rows N"):
        load_tasks(frame, per_class=3)
    tasks = load_tasks(frame, rows=3, pick="first")
    assert (tasks.rows.tolist(), tasks.fixed_class_counts) == ([0, 1, 2, 3, 4, 5], False)
    assert [(part.rows, part.by_position) for part in tasks.left_out] == [(2, True)]
    assert "2 rows left out" in tasks.describe()
    with pytest.warns(UserWarning, match="only 4 rows"):
        assert load_tasks(frame, rows=5).left_out == ()


@pytest.mark.filterwarnings("error")
def test_rows_that_lose_a_class_warn():
    frame = pd.DataFrame({"x": np.sqrt(np.arange(40)), "y": np.arange(40) // 20})
    with pytest.warns(UserWarning, match="one class; use --pick random or --per-class"):
        load_tasks(frame, rows=10, pick="first")
    for options in ({"rows": 10}, {"per_class": 5}):
        assert set(load_tasks(frame, **options).y) == {0, 1}


def test_pairs_within_tasks():
    vowels = ["ax", "aX", "ax", "aX", "iy", "iy"]
    frame = pd.DataFrame({"speaker": list("aaaaaabbbbbbc"), "f": 1, "y": [*vowels * 2, "ax"]})
    tasks = load_tasks(frame, task="speaker", pairs="ax/aX", categorical="y")
    assert (tasks.names, tasks.sizes) == (("a:ax/aX", "b:ax/aX"), (4, 4))
    assert tasks.rows.tolist() == [0, 1, 2, 3, 6, 7, 8, 9]
    assert [(part.rows, part.by_label) for part in tasks.left_out] == [(4, False), (1, True)]
    assert len(load_tasks(frame, task="speaker", pairs="all", categorical="y").names) == 6
    with pytest.raises(InputError, match="no task has both classes"):
        load_tasks(FRAME, pairs="all", task="u")


def test_too_many_classes_for_all_pairs():
    frame = pd.DataFrame({"x": 0.5, "kind": ["a", "b"] * 501, "y": np.arange(1002) + 0.0})
    with pytest.raises(InputError, match="name the pairs, or choose another --label"):
        load_tasks(frame, drop="kind", pairs="all")
    assert load_tasks(frame, drop="kind", pairs="0/1").sizes == (2,)
    assert load_tasks(frame, drop="y", label="kind", pairs="all").sizes == (1002,)
