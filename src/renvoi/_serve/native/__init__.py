"""The native API, under /api, and the page that uses it."""

from fastapi import APIRouter

router = APIRouter()
