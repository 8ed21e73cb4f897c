"""The socket, and Waitress on it."""

import gc
import logging
import socket
from collections.abc import Callable

from flask import Flask
from waitress.server import create_server

from samejob.errors import SamejobError
from samejob.review.web.guard import is_loopback

BODY_BYTES = 1 << 20
UPLOAD_BYTES = 20 << 20


def claim(host: str, port: int, token: str | None) -> socket.socket:
    """Takes the port. Callers are turned away until `serve` can answer them."""
    if not (token or is_loopback(host)):
        raise SamejobError(
            f"other machines could reach {host!r}, so it needs a token: set SAMEJOB_TOKEN to a "
            "long random secret"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise SamejobError(f"cannot listen at {host}:{port}: {error.strerror}") from error
    return listener


def serve(app: Flask, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until Ctrl-C or SystemExit."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of each waiting request.
    largest = UPLOAD_BYTES + BODY_BYTES
    server = create_server(
        app,
        sockets=[listener],
        threads=8,
        ident="samejob",
        max_request_body_size=largest,
        inbuf_overflow=largest + 1,  # Or a résumé would go to a temporary file.
    )
    gc.freeze()  # Or each full collection would walk the whole window, and take 200 ms.
    on_ready()
    server.run()
