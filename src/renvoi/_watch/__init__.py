"""Folders and mailboxes that the library keeps in step with, while Renvoi runs."""
