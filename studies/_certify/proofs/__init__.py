"""Every share of delta is spent in this folder."""
