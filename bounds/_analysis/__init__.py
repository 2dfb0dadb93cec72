"""What follows from a formula: its solutions, its rates and its other normalisation."""
