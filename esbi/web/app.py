"""All that the server answers: the page's own files, and its messages. Each is under a link."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from esbi.core.errors import EsbiError, explain
from esbi.core.files import resource
from esbi.web import limits
from esbi.web.commits import GroupCommits
from esbi.web.exchange import Message
from esbi.web.pictures import Pictures
from esbi.web.reception import Reception, report

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


def _respond(content: bytes | str, kind: str = "text/plain", status: int = 200) -> Response:
    return Response(content, status, _HEADERS, kind)


def _unknown(*_: object) -> Response:
    return _respond("There is no study at this link. Please check that it is complete.", status=404)


async def _body(request: Request) -> bytes | None:
    """None if it is too long."""
    body = bytearray()
    async with asyncio.timeout(limits.MESSAGE_SECONDS):
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.MESSAGE_BYTES:
                return None
    return bytes(body)


def make_app(reception: Reception) -> Starlette:
    commits = GroupCommits(reception.admission)
    pictures = Pictures()
    paths = [*resource("web").iterdir(), resource("icons", "esbi.svg")]
    files = {
        path.name: (path.read_bytes(), _TYPES[path.suffix])
        for path in paths
        if path.suffix in _TYPES
    }

    async def exchange(request: Request) -> Response:
        if not reception.link_named_by(key := request.path_params["key"]):
            return _unknown()
        try:
            if (body := await _body(request)) is None:
                return _respond("The message is too long.", status=413)
            message = Message.model_validate_json(body)
            found = reception.find(key, message)
        except (ValidationError, TimeoutError, ClientDisconnect):
            return _respond("The message cannot be read.", status=400)
        except (EsbiError, OSError) as error:
            report.error("A run could not be opened. %s", explain(error))
            return _respond("The run cannot be opened just now.", status=503)
        if found is None or not found[0].allowance.take(message.work(len(body))):
            return _respond("Too many messages.", status=429)
        talk, guest = found
        if talk.take(message) and guest:
            guest.last_action = time.monotonic()
        if (run := talk.visit.run) and run.state.length > limits.EVENTS_A_RUN:
            run.end(by="limit")
        await commits.saved(talk)
        pictures.allow(talk)
        reply = json.dumps(talk.reply(message), ensure_ascii=False, separators=(",", ":"))
        return _respond(reply, "application/json")

    async def picture(request: Request) -> Response:
        named, width = request.path_params, request.query_params.get("width", "")
        pixels = int(width) if width.isascii() and width.isdigit() and len(width) < 6 else 0
        found = await pictures.find(named["visit"], named["page"], named["name"], pixels)
        return _respond(*found) if found else _unknown()

    async def file(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        known = reception.link_named_by(request.path_params["key"]) and name in files
        return _respond(*files[name]) if known else _unknown()

    async def without_its_slash(request: Request) -> Response:
        if not reception.link_named_by(key := request.path_params["key"]):
            return _unknown()
        query = request.scope["query_string"].decode("latin-1")
        # Relative, since behind a proxy the server does not know its own address.
        return Response(None, 302, _HEADERS | {"location": f"./{key}/{'?' * bool(query)}{query}"})

    async def keep_house() -> None:
        last_failure = ""
        while True:
            try:
                reception.keep_house()
            except (EsbiError, OSError) as error:
                if last_failure != (last_failure := explain(error)):
                    report.error("%s", last_failure)
            await asyncio.sleep(1)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(keep_house())
        yield
        task.cancel()
        reception.admission.close()

    routes = [
        Route("/{key}/exchange", exchange, methods=["POST"]),
        Route("/{key}/pictures/{visit}/{page}/{name}", picture),
        Route("/{key}/{name:path}", file),
        Route("/{key}", without_its_slash),
    ]
    return Starlette(routes=routes, lifespan=lifespan, exception_handlers={404: _unknown})
