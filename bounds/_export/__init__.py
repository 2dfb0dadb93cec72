"""Claims as LaTeX, Markdown and plain text."""
