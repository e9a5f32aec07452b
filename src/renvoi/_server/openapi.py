"""What the OpenAPI document cannot learn from the routes."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any


def complete_document(generate: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Return the generated document, with the token scheme and the shape of the stream."""
    # The framework gives the same object each time.
    document = deepcopy(generate())
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    paths = document["paths"]
    for route in paths["/api/ask"]["post"], paths["/api/turns/{id}/events"]["get"]:
        events = route["responses"]["200"]["content"]["text/event-stream"]
        # A stream's schema is that of one event, whose data is one of the route's models, as JSON.
        models = {"anyOf": events["schema"]["anyOf"]}
        data = {"type": "string", "contentMediaType": "application/json", "contentSchema": models}
        properties = {"event": {"type": "string"}, "data": data}
        events["schema"] = {"type": "object", "properties": properties}
    return document
