"""Voice: speech to text, the spoken form of an answer, and text to speech."""
