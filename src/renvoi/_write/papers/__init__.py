"""Answer from papers: choose the sentence, field, row or list that answers, or decline."""
