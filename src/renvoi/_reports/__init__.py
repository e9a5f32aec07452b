"""Answers about whole documents: summaries, changes, comparisons, deadlines and lists."""
