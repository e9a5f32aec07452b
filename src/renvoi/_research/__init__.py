"""Research reports: split a question, search in rounds, and lay out what was found."""
