"""What curve, check and falsify share: a sample in feature space, and the bounds on its ERC."""
