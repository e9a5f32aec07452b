"""What a question on papers asks for: its terms, its constraints, its parts. No model is used."""
