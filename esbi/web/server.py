"""Serving a study."""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from filelock import Timeout
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from esbi.core.errors import SetupError, StudyError
from esbi.core.events import Mode
from esbi.study.folder import Study
from esbi.study.visitors import VisitorFiles
from esbi.web import limits
from esbi.web.app import make_app
from esbi.web.reception import Reception

_KEEP_ALIVE_SECONDS = 75


class _Connection(HttpToolsProtocol):
    """Uvicorn's own limit would turn away the subjects who are already connected, too."""

    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > limits.CONNECTIONS:
            transport.abort()
        else:
            self.loop.call_later(limits.MESSAGE_SECONDS, self._drop_if_silent)

    def data_received(self, data: bytes) -> None:
        # The parser would keep a head of any length, and copy it anew for each piece.
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > limits.HEAD_BYTES:
            self.transport.abort()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def _drop_if_silent(self) -> None:
        if self.cycle is None:
            self.transport.abort()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=limits.CONNECTIONS)
    except (OSError, OverflowError) as error:
        problem = f"ESBI cannot listen on {host}, port {port} ({error})."
        raise SetupError(problem, "Choose another --port, or check --host.") from error
    # Accepted sockets inherit it. Without it a reply can wait 40 ms for the last one's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * limits.CONNECTIONS), hard))


def serve(study: Study, mode: Mode, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Until interrupted. `announce` gets the link once subjects can follow it."""
    try:
        lock = VisitorFiles(study).serving().acquire()
    except Timeout:
        problem = "This study is already being served."
        raise StudyError(problem, "Use that server, or stop it first.", study.folder) from None
    with lock, _listen(host, port) as listener:
        reception = Reception(study, mode)
        config = uvicorn.Config(
            make_app(reception),
            http=_Connection,
            ws="none",
            # Subjects' addresses are not to be recorded anywhere.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            log_config=None,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=2,
            backlog=limits.CONNECTIONS,
        )
        _allow_many_connections()
        # A collection over a large book's terms would hold up every subject.
        gc.freeze()
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        name = f"[{name}]" if ":" in name else name
        announce(f"http://{name}:{listener.getsockname()[1]}/{reception.key}/")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
