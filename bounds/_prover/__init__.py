"""A computer-algebra prover for inequalities between formulas; see docs/proofs/prover.md."""
