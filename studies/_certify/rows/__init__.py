"""The rows: their labels, their split, their scores, and signs that they are dependent."""
