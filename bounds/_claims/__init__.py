"""The types and the shared hypotheses in which a paper states its claims."""
