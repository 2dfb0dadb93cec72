"""The grammar of formulas, and their values as numbers."""
