"""The search for a counterexample to a claimed bound on the ERC or on stability.

`run.falsify` has `claims` read what the user stated, which says what kind of search it needs. Each
kind has a folder, whose ``search.py`` makes the trials. `driver` runs them and builds the result.
For a bound on the ERC, `large` first searches sizes up to 2^40, and joins the two results.
"""
