"""The search at sizes up to 2^40, on data whose ERC has a proved lower bound.

``docs/proofs/large-sizes.md`` proves the bounds of `norms` and `families`.
"""
