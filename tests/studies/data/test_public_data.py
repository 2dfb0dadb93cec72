import numpy as np
import pytest

from studies import load_tasks

HIE = {"task": "site", "group": "zper", "label": "admitted", "drop": "anyvisit,mdvis"}
PARKINSONS = {"task": "subject#", "label": "total_UPDRS", "drop": "motor_UPDRS"}


@pytest.mark.parametrize(
    ("name", "options", "shape", "sizes"),
    [
        ("letter.npz", {}, (52152, 128), (1, 52152, 52152)),
        ("LandmineData.mat", {}, (14820, 9), (29, 445, 690)),
        ("vehicle.dat", {}, (846, 18), (1, 846, 846)),
        ("sensor_readings_4.data", {}, (5456, 4), (1, 5456, 5456)),
        ("robot.mat", {}, (3000, 4), (6, 500, 500)),
        ("robot.mat", {"features": "trainSample.data"}, (300, 4), (6, 50, 50)),
        ("usps.npz", {}, (11000, 256), (1, 11000, 11000)),
        ("mnist_5k.npz", {}, (5000, 784), (1, 5000, 5000)),
        ("school.mat", {}, (15362, 28), (139, 22, 251)),
        ("parkinsons_updrs.data", PARKINSONS, (5875, 19), (42, 101, 168)),
        (
            "formats/sleepstudy.csv",
            {"task": "Subject", "label": "Reaction"},
            (180, 1),
            (18, 10, 10),
        ),
        ("hie.csv", HIE, (20190, 14), (6, 2436, 4462)),
        ("Exam.csv", {"task": "school", "label": "normexam"}, (4059, 7), (65, 2, 198)),
        ("formats/heart_scale", {}, (270, 13), (1, 270, 270)),
        ("formats/crabs.mat", {}, (200, 5), (1, 200, 200)),
        ("formats/crabs.mat", {"label": "ytrain"}, (80, 5), (1, 80, 80)),
    ],
)
def test_published_shapes(data_dir, name, options, shape, sizes):
    tasks = load_tasks(data_dir / name, **options)
    assert tasks.X.shape == shape
    assert (len(tasks.sizes), min(tasks.sizes), max(tasks.sizes)) == sizes


def test_vehicle_is_the_same_in_two_formats(data_dir):
    text, arff = (load_tasks(data_dir / name) for name in ("vehicle.dat", "formats/vehicle.arff"))
    assert text.hash == arff.hash


def test_balanced_landmine_has_the_sizes_of_the_dissertation(data_dir):
    sizes = load_tasks(data_dir / "LandmineData.mat", balance=True).sizes
    assert (round(np.mean(sizes)), min(sizes)) == (62, 30)
