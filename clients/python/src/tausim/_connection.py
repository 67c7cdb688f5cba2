"""Requests to the server. Each is safe to send twice, so a dropped connection is retried."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import urllib3

DEFAULT_URL = "http://127.0.0.1:8300"
TOKEN_VARIABLE = "TAUSIM_SERVE_TOKEN"
RETRIES = 3
BACKOFF_SECONDS = 0.2


class ServerError(Exception):
    """The server refused a request, or did not answer, in which case `status` is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def headers() -> dict[str, str]:
    # Not an argument, because Gymnasium keeps and prints an environment's arguments.
    token = os.environ.get(TOKEN_VARIABLE, "")
    # The standard library's own complaint about a bad header would quote it.
    if not re.fullmatch("[!-~]*", token):
        raise ValueError(f"{TOKEN_VARIABLE} must hold only ASCII letters, digits and punctuation.")
    return {"Content-Type": "application/json", **({"Authorization": f"Bearer {token}"} if token else {})}


def checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise ValueError(f"Give the URL as `tausim serve` prints it, such as {DEFAULT_URL}.")
    return url.rstrip("/")


def no_answer(url: str) -> ServerError:
    return ServerError(f"No answer from {url}. Is `tausim serve` running there?")


def refusal(url: str, status: int, body: bytes) -> ServerError:
    try:
        message = json.loads(body)["error"]
    except (ValueError, KeyError, TypeError):
        message = f"{url} answered with status {status}, and not as tausim does. Check the URL."
    return ServerError(message, status)


class Connection:
    def __init__(self, url: str, timeout: float) -> None:
        self._url = checked_url(url)
        retries = urllib3.Retry(total=RETRIES, allowed_methods=None, backoff_factor=BACKOFF_SECONDS)
        self._pool = urllib3.PoolManager(retries=retries, timeout=timeout)

    def send(self, method: str, path: str, body: Mapping[str, object] | None = None) -> Any:
        try:
            response = self._pool.request(
                method,
                self._url + path,
                body=None if body is None else json.dumps(body).encode(),
                headers={**headers(), "Idempotency-Key": str(uuid4())},
                redirect=False,
            )
        except urllib3.exceptions.HTTPError as error:
            raise no_answer(self._url) from error
        if response.status == 204:
            return None
        if response.status == 200:
            with suppress(ValueError):
                return response.json()
        raise refusal(self._url, response.status, response.data)

    def task_count(self, domain: str | None) -> int:
        served: dict[str, int] = {each["name"]: each["taskCount"] for each in self.send("GET", "/domains")["domains"]}
        name = domain or next(iter(served))
        if name not in served:
            raise ValueError(f"The domain {name!r} is not served. Choose from {', '.join(served)}.")
        return served[name]

    def close(self) -> None:
        """Drops the sockets. A later request opens another."""
        self._pool.clear()
