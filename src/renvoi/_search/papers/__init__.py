"""Find the passages of papers that may answer: by their cards first, then by their words."""
