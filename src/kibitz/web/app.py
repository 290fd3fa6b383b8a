"""Builds the application from its routes, its pages and the middleware in front of them."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from kibitz.hosting.host import Host
from kibitz.hosting.util.rate_limit import RateLimit
from kibitz.web import api, client_routes, limits, live, print_routes, seat_routes
from kibitz.web.addresses import Site
from kibitz.web.errors import add_error_handlers
from kibitz.web.middleware import RequestGuard
from kibitz.web.print_queue import PrintQueue

STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PAGES = ("/", "/new/{game}", "/t/{table_id}", "/t/{table_id}/replay")


def create_app(host: Host, site: Site) -> RequestGuard:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(app.state.prints):
            async with host.running(web=True):
                yield

    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(title="Kibitz", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.host, app.state.site, app.state.prints = host, site, PrintQueue()
    app.state.new_tables = RateLimit(limits.TABLES_AN_HOUR, 3600, "new tables an hour")
    add_error_handlers(app)
    # Routes are tried in order, and an included router adds a cost to each request.
    app.router.routes[:0] = api.play_router.routes
    for routes in (api, live, client_routes, seat_routes, print_routes):
        app.include_router(routes.router)

    @app.get("/healthz")
    async def health() -> dict[str, bool]:
        await host.require_writable()  # A failure becomes a 503.
        return {"ready": True}

    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    for path in _PAGES:
        app.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
    for suffix, kind in _TYPES.items():  # Windows may give these suffixes other types.
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    return RequestGuard(app, site)
