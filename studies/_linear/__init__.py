"""What stability, certify, falsify and audit share: the linear models and their constants."""
