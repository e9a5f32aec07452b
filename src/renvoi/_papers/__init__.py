"""What a document is, when it applies, and how it relates to the others. No model is used."""
