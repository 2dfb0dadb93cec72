import pytest

from studies import InputError, load_tasks

ARFF = """% lakes
@relation lakes
@attribute task string
@attribute\t'the width' real
@attribute height integer
@attribute Class {no,yes}
@data
Zürich,0.5,-3,yes
NA,1.25,2,no
{0 Zürich, 1 1200.5}
NA,0.125,7,yes
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("real", "real [0,10]"),
        ("real", "REAL(0, 10]"),
        ("integer", "integer [-3, 14] % metres"),
        ("yes\n", "yes,\n"),
        ("2,no", "2,no % Tom's count"),
        ("2,no", "2,no% unsure"),
        ("2,no", "2,'no'"),
        (",", "\t"),
        (",", " "),
        (",", " , "),
        ("Class {no,yes}", "Class{ no, yes, } % the label"),
        ("lakes\n@", "'Swiss lakes' % 2024\n\t\n\t@"),
        ("7,yes\n", "7,yes\n%\n\x1a"),
    ],
)
def test_the_arff_that_weka_reads(old, new, write, assert_clean):
    assert old in ARFF
    assert_clean(load_tasks(write(ARFF.replace(old, new), "lakes.arff"), features="the width,3"))


def test_arff_weights_and_quoted_marks(write, assert_clean):
    weighted = ARFF.replace("2,no", "2,no,{5}").replace("1200.5}", "1200.5}, {0.5}")
    assert_clean(tasks := load_tasks(write(weighted, "lakes.arff")))
    assert "the weights of the rows are not used" in tasks.describe()
    for written, name in [(r"'5%, {it\'s}'", "5%, {it's}"), ("5%", "5%")]:
        assert load_tasks(write(ARFF.replace("NA", written), "lakes.arff")).names[0] == name


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.25,2", "1.25", "line 9 has 3 values for 4"),
        ("2,no", "2,'no", "line 9: a quotation mark"),
        ("2,no", "2,maybe", "maybe.*line 9"),
        ("1 1200.5", "1", "line 10: a sparse row"),
        ("integer", "relational", "line 5: the type 'relational'"),
    ],
)
def test_arff_faults_name_the_line(old, new, message, write):
    with pytest.raises(InputError, match=message):
        load_tasks(write(ARFF.replace(old, new), "lakes.arff"))


def test_arff_with_words_and_sparse_rows(write, assert_clean):
    assert_clean(load_tasks(write(ARFF, "lakes.arff")))
    assert load_tasks(write(ARFF.replace("-3", "1.5"), "lakes.arff")).X[0, 1] == 1.5
    for gap in ("?,2", ",2"):
        tasks = load_tasks(write(ARFF.replace("1.25,2", gap), "lakes.arff"))
        assert "gaps in 'the width'" in tasks.describe()
    with pytest.raises(InputError, match="line 9"):
        load_tasks(write(ARFF.replace("1.25,2", "5%"), "lakes.arff"))
