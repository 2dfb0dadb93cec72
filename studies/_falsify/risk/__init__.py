"""The search for a distribution on which a bound on the error or on the risk fails too often."""
