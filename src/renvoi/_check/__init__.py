"""The check step: a verdict and a passage for every sentence, and its markers put right."""
