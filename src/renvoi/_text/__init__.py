"""Text helpers. Only `terms` needs more than the standard library."""
