"""Puts the routes, the guard and the dashboard together, and turns errors into replies."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from researchwiki.errors import InvalidRequest, PaperNotFound, ResearchWikiError
from researchwiki.serve.guard import Guard, as_origin, refusal
from researchwiki.serve.published import Published
from researchwiki.serve.response_shapes import Refusal
from researchwiki.serve.routes import (
    activity_routes,
    knowledge_routes,
    maths_routes,
    paper_routes,
    reader_routes,
    search_routes,
    source_routes,
)
from researchwiki.version import __version__

_STATIC = Path(__file__).with_name("static")
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": meaning}
    for status, meaning in {
        400: "The Host header is not loopback",
        403: "The origin is not allowed",
        404: "There is no such public thing",
        422: "A parameter is wrong",
        503: "The workspace needs a command that `hint` names",
    }.items()
}


def create_app(root: Path, more_origins: Iterable[str] = ()) -> FastAPI:
    published = Published(root)
    origins = [as_origin(text) for text in (*published.settings.serve.origins, *more_origins)]
    published.index()
    app = FastAPI(
        title="researchwiki",
        summary="A read-only view of a workspace's public sources.",
        version=__version__,
        docs_url=None,  # both viewers load their scripts from another host
        redoc_url=None,
        responses=_REFUSALS,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={ResearchWikiError: _failed, RequestValidationError: _wrong_parameter},
        lifespan=_reading_ahead,
    )
    app.state.published = published
    for subject in (
        paper_routes,
        source_routes,
        search_routes,
        knowledge_routes,
        reader_routes,
        activity_routes,
        maths_routes,
    ):
        app.include_router(subject.router)
    app.add_api_route("/", lambda: FileResponse(_STATIC / "index.html"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_STATIC))
    exposed = ["X-Total-Count", "X-Page-Width", "X-Page-Height"]
    app.add_middleware(CORSMiddleware, allow_origins=origins, allow_headers=["*"], expose_headers=exposed)
    app.add_middleware(Guard, origins=origins)
    return app


@asynccontextmanager
async def _reading_ahead(app: FastAPI) -> AsyncIterator[None]:
    """Reads a new index as it appears, so that the next request need not."""

    async def watch() -> None:
        while True:
            with suppress(ResearchWikiError, OSError):  # a request will report it
                await anyio.to_thread.run_sync(app.state.published.index)
            await anyio.sleep(1)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch)
        yield
        tasks.cancel_scope.cancel()


async def _failed(_request: Request, error: ResearchWikiError) -> Response:
    status = 404 if isinstance(error, PaperNotFound) else 422 if isinstance(error, InvalidRequest) else 503
    return refusal(status, error.message, error.hint)


async def _wrong_parameter(_request: Request, error: RequestValidationError) -> Response:
    causes = []
    for found in error.errors():
        cause = "There is no such parameter" if found["type"] == "extra_forbidden" else found["msg"]
        causes.append(": ".join([*map(str, found["loc"][1:2]), cause.removeprefix("Value error, ")]) + ".")
    return refusal(422, " ".join(causes), "/openapi.json lists each route's parameters.")
