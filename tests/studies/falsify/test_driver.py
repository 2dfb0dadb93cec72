"""The driver, on a search that it has never met: the claim n <= 3 over a list of numbers."""

from dataclasses import dataclass

import pytest

import studies
from studies._falsify.claims import read_claim
from studies._falsify.driver import Search, Trial, drive


@dataclass(frozen=True)
class Number(Trial):
    n: int
    refutes = property(lambda self: self.n > 3)
    sides = property(lambda self: (self.n, 3))
    position = property(lambda self: self.n)
    profile_bin = property(lambda self: self.n // 2)
    closeness = property(lambda self: (self.ratio, 0))

    def example(self):
        return self.n


class Listed(Search):
    empty_domain = "the list is empty"
    sizes = ("n",)

    def __init__(self, *numbers):
        super().__init__(read_claim("3"), budget=10, seed=0)
        self.numbers = numbers
        self.tried = {"listed": 0}

    def trials(self):
        for n in self.numbers:
            self.tried["listed"] += 1
            yield Number(n)

    def shrink(self, counterexample):
        return Number(4)

    def symbols_at(self, trial):
        return {"n": trial.n}

    def options(self):
        return {"of": "numbers"}


def test_it_stops_at_the_first_counterexample_and_shrinks_it():
    result = drive(Listed(1, 9, 20))
    assert (result.counterexample, result.closest, result.tried) == (4, None, 2)
    assert result.ranges == {"n": (1, 9)}
    assert result.options == {"claim": "3", "where": None, "budget": 10, "of": "numbers"}


def test_the_worst_ratio_survives_the_shrinking():
    result = drive(Listed(1, 9, 20))
    assert (result.worst_ratio, result.grows_with) == (3, ())
    assert result.ratio_by_size == {"n": ((1, 1 / 3), (4, 4 / 3), (9, 3))}


def test_without_one_it_reports_the_closest_trial_of_each_bin():
    result = drive(Listed(3, 0, 2, 1))
    assert (result.counterexample, result.closest) == (None, 3)
    assert result.profile == ((1, 1 / 3), (3, 1))


def test_a_search_without_a_trial_is_an_error():
    with pytest.raises(studies.InputError, match="the list is empty"):
        drive(Listed())
