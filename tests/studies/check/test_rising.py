"""`check` says of each bound whether it rises in s."""

import numpy as np

import studies


def test_each_bound_is_proved_to_rise_or_is_named():
    grams = np.array([[np.eye(3) * (1 - c) + c for c in (0.3, 0.6)]] * 3)
    result = studies.check(grams=grams, s=[1, 2], draws=50)
    statuses = {item.claim: item.status for item in result.rising_in_s}
    tested = {p.name.removeprefix("below_") for p in result.properties if "below_" in p.name}
    assert tested <= statuses.keys()
    assert statuses["mtlbounds.li_corollary1"] == statuses["mtlbounds.trace"] == "proved"
    assert statuses["li2014.theorem13"] == "refuted"
    assert statuses["mtlbounds.trace_grams"] == "undecided"
    assert "li2014.theorem13 does not rise in s" in str(result)
    assert result.holds
