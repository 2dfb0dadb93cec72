"""The search over feature rows, for the ERC of the classes that Grams do not determine."""
