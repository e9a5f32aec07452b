"""What clients may ask of the server."""

from .._read.limits import MAX_FILE_MB

BODY_MB = 8
UPLOAD_MB = MAX_FILE_MB
UPLOAD_PATH = "/api/documents"
TURNS_IN_FLIGHT = 4
