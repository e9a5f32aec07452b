"""The native API, under /api, and the page that uses it."""

from fastapi import APIRouter

from . import asking, documents, library, originals, page, status, threads, turns, watches, writer

# Clients that are generated from the OpenAPI document name their methods after these.
router = APIRouter(generate_unique_id_function=lambda route: route.name)
for _part in (status, asking, turns, threads, library, watches, documents, originals, writer):
    router.include_router(_part.router, prefix="/api", tags=["native"])
router.include_router(page.router, include_in_schema=False)
