"""The study ``prove``: a computer-algebra proof about formulas."""
