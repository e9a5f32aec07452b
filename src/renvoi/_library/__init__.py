"""The library: keeping the store in step with the user's documents."""

# Raise it when the readers would make other passages of the same file. Documents of a lower version
# are then read again, without the user having to ask: see `rereading`.
READER_VERSION = 3
