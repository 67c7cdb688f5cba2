"""Loads τ²-bench and a domain once, and forks for each connection to a socket. Every message is a line of JSON.

A fork first says its process id. Each request is then [method, arguments] of a `Session`.
"""

import gc
import json
import os
import signal
import socket
import sys
import warnings
from typing import IO, Any, NoReturn

# Whatever τ²-bench prints, from its imports on, goes to standard error.
STARTED = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
warnings.simplefilter("ignore")
gc.disable()

from installation import Installation, Problem, task_from  # noqa: E402
from loguru import logger  # noqa: E402
from session import Session  # noqa: E402


def say(out: IO[str], reply: dict[str, Any]) -> None:
    print(json.dumps(reply), file=out, flush=True)


def fault(error: Exception) -> dict[str, Any]:
    if isinstance(error, Problem):
        return {"problem": error.args[0], "fix": error.args[1]}
    return {"failure": f"{type(error).__name__}: {error}"}


def converse(connection: socket.socket, session: Session) -> NoReturn:
    try:
        # Tools wait for programs of their own.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        out = connection.makefile("w")
        say(out, {"value": os.getpid()})
        for line in connection.makefile("r", encoding="utf-8"):
            method, arguments = json.loads(line)
            try:
                say(out, {"value": getattr(session, method)(**arguments)})
            except Exception as error:
                say(out, fault(error))
    finally:
        os._exit(0)


def serve(path: str, settings: dict[str, Any]) -> None:
    logger.remove()
    try:
        installation = Installation(**settings)
        installation.lend(task_from(None))
    except Exception as error:
        return say(STARTED, fault(error))
    # Otherwise a child's collector would write to every page that it shares, and so copy it.
    gc.freeze()
    gc.enable()
    # Children are then reaped by the system.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(path, family=socket.AF_UNIX, backlog=4096) as server:
        say(STARTED, {"value": None})
        while True:
            with server.accept()[0] as connection:
                if os.fork() == 0:
                    converse(connection, Session(installation))


if __name__ == "__main__":
    serve(sys.argv[1], json.loads(sys.argv[2]))
