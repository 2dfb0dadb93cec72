import json
import math

import numpy as np
import pytest
from click.testing import CliRunner

import studies
from studies._cli.main import main


@pytest.fixture(scope="module")
def small_data(tmp_path_factory):
    """Made-up files with the names and layouts of Letter and Robot."""
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    letters = np.repeat(list("acefghijmnoty"), 20)
    ink = rng.random((13, 128)).repeat(20, axis=0)
    np.savez(folder / "letter.npz", X=rng.random(ink.shape) < ink, y=letters)
    moves = np.tile(range(4), 30)
    X = np.eye(4)[moves] + rng.normal(0, 0.3, (120, 4))
    lines = (",".join(map(str, [*x, f"Move-{k}"])) for x, k in zip(X, moves, strict=True))
    (folder / "sensor_readings_4.data").write_text("\n".join(lines))
    return folder


def run(line, data_dir, out):
    """The JSON of a command, after checking that its files are written and open again."""
    arguments = ["reproduce", *line.split(), "--data-dir", str(data_dir), "--jobs", "1"]
    shown = CliRunner().invoke(main, [*arguments, "--out", str(out)])
    assert shown.exit_code == 0, shown.output
    assert "Warning" not in shown.stderr
    path = out / f"{line.split()[0]}.json"
    assert json.loads(studies.load_result(path).to_json()) == json.loads(path.read_text())
    assert path.with_suffix(".png").stat().st_size > 10_000
    return json.loads(path.read_text()), shown.stdout


def test_a_table_stands_beside_the_published_one(small_data, tmp_path):
    line = "table6.3 --datasets robot,letter --methods independent,group-norm --runs 2"
    result, text = run(f"{line} --C 10 --s 1,2 --r 2", small_data, tmp_path)
    assert [(row["dataset"], row["published"], row["published_s"]) for row in result["rows"]] == [
        ("robot", 95.75, None),
        ("robot", 97.08, 2.0),
        ("letter", 86.39, None),
        ("letter", 86.57, 1.7),
    ]
    for row in result["rows"]:
        assert row["train"] == 0.2
        assert row["difference"] == pytest.approx(row["accuracy"] - row["published"])
    assert "95.75" in text and "(95.75)" in (tmp_path / "table6.3.tex").read_text()


def test_figure_6_2_has_both_models_at_three_fractions(small_data, tmp_path):
    result, text = run("figure6.2 --runs 1 --C 10 --s 1,2 --r 2 --verbose", small_data, tmp_path)
    assert {(point["method"], point["train"], point["s"]) for point in result["by_s"]} == {
        (method, train, s)
        for method in ("single-kernel", "group-norm")
        for train in (0.1, 0.2, 0.5)
        for s in (1, 2)
    }
    assert result["rows"][0]["chosen"][0]["kernel"].startswith("gaussian")
    assert "the dissertation's text has 1.95%" in text
    assert "std" not in text  # of a single run


@pytest.mark.filterwarnings("error::UserWarning")
def test_figure_6_1_is_two_curves(small_data, tmp_path):
    result, text = run("figure6.1 --s 2,inf --draws 200", small_data, tmp_path)
    assert result["kernels"] == ["gaussian:128"] and result["sizes"] == [40] * 8
    assert len(result["multiple_kernels"]["kernels"]) == 9
    # With a unit diagonal, Jensen's inequality bounds the ERC at s = 2 by 2 / sqrt(T N).
    assert 0.9 < result["points"][0]["erc"] / (2 / math.sqrt(8 * 40)) < 1.01
    assert "(b) Nine kernels" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("table6.5", "no figure or table 'table6.5'"),
        ("table6.2 --datasets landmine", "no data set of table6.2 called 'landmine'"),
        ("figure6.2 --methods conic", "choose from single-kernel, group-norm"),
        ("figure6.1 --C 1", "C does not apply to figure6.1"),
        ("figure6.1 --r 1,2", "one value of r"),
        ("table6.4", "mnist is not in"),
    ],
)
def test_bad_requests(small_data, line, message):
    refused = CliRunner().invoke(main, ["reproduce", *line.split(), "--data-dir", str(small_data)])
    assert refused.exit_code == 2
    assert message in refused.stderr


def test_the_public_data_have_the_shapes_of_table_6_1(data_dir, tmp_path):
    result, _ = run("table6.1", data_dir, tmp_path)
    assert len(result["rows"]) == 6
    for row in result["rows"]:
        assert {name: round(row[name]) for name in row["published"]} == row["published"]


def test_letter_and_robot_at_s_1_5_are_within_2_points_of_table_6_2(data_dir):
    options = {"datasets": "letter,robot", "methods": "group-norm,independent", "jobs": 1}
    rows = studies.reproduce("table6.2", data_dir, s=1.5, **options).rows
    assert [abs(row.difference) <= 2 for row in rows] == [True] * 4
