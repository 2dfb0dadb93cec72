"""Turns claims of the catalogue into Coq statements, and compiled proofs into a record."""
