"""`check` for any class, and on features."""

import dataclasses

import numpy as np
import pytest
from matplotlib.figure import Figure

import studies
from rademacher import Features, classes, lp

DATA = Features(np.random.default_rng(0).normal(0.5, 1, (3, 6, 4)))


def failing(of):
    result = studies.check(grams=DATA, of=of, draws=300)
    return {item.name for item in result.properties if not item.holds}


@pytest.mark.parametrize("of", ["schatten:1.3", "l2q:1", "l1", "graph", "dirty", None])
def test_every_property_holds(of):
    result = studies.check(grams=DATA, of=of, draws=300, **({} if of else {"s": 1.5}))
    names = {item.name for item in result.properties}
    assert result.holds
    assert {"scaling_in_R", "above_lower_bound"} < names
    assert ("monotone_in_p" in names) == (":" in str(of))
    assert "properties hold" in result.plot(Figure().gca()).get_title()


@dataclasses.dataclass(frozen=True)
class Entrywise(classes.Ball):
    p: float = 1.5

    exponent = "p"
    certified = True

    def dual_norm(self, G):
        return lp.dual_norm(G.ravel(), s=self.p)

    def gauge(self, weights):
        return lp.norm(np.ravel(weights), p=self.p)


def test_a_class_of_the_user_passes():
    assert failing(Entrywise()) == set()


def test_a_norm_mistaken_for_its_dual_is_caught():
    class Mistaken(Entrywise):
        def dual_norm(self, G):
            return lp.norm(G.ravel(), p=self.p)

    assert failing(Mistaken(3)) == {"monotone_in_p", "members"}


def test_a_supremum_that_is_not_convex_or_exceeds_its_ceiling_is_caught():
    class Concave(classes.L1):
        def dual_norms(self, draws):
            return np.sqrt(abs(draws)).sum(axis=(1, 2)) ** 2

    assert {"subadditive", "below_ceiling"} <= failing(Concave())
