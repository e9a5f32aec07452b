"""The write step: an answer made of quotes, or a few fixed words when there is nothing to quote."""
