"""Certificates for models that were trained elsewhere."""
