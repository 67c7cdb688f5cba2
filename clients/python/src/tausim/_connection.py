"""Requests to the server. Each is safe to send twice, so a dropped connection is retried."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import urllib3

TOKEN_VARIABLE = "TAUSIM_SERVE_TOKEN"


class ServerError(Exception):
    """The server refused a request, or did not answer, in which case `status` is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def _headers() -> dict[str, str]:
    # Not an argument, because Gymnasium keeps and prints an environment's arguments.
    token = os.environ.get(TOKEN_VARIABLE, "")
    # The standard library's own complaint about a bad header would quote it.
    if not re.fullmatch("[!-~]*", token):
        raise ValueError(f"{TOKEN_VARIABLE} must hold only ASCII letters, digits and punctuation.")
    return {"Content-Type": "application/json", **({"Authorization": f"Bearer {token}"} if token else {})}


class Connection:
    def __init__(self, url: str, timeout: float) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ValueError("Give the URL as `tausim serve` prints it, such as http://127.0.0.1:8300.")
        self._url = url.rstrip("/")
        retries = urllib3.Retry(total=3, allowed_methods=None, backoff_factor=0.2)
        self._pool = urllib3.PoolManager(retries=retries, timeout=timeout)

    def send(self, method: str, path: str, body: Mapping[str, object] | None = None) -> Any:
        try:
            response = self._pool.request(
                method,
                self._url + path,
                body=None if body is None else json.dumps(body).encode(),
                headers={**_headers(), "Idempotency-Key": str(uuid4())},
                redirect=False,
            )
        except urllib3.exceptions.HTTPError as error:
            raise ServerError(f"No answer from {self._url}. Is `tausim serve` running there?") from error
        if response.status == 204:
            return None
        try:
            answer = response.json()
            if response.status == 200:
                return answer
            message = answer["error"]
        except (ValueError, KeyError, TypeError):
            message = f"{self._url} answered with status {response.status}, and not as tausim does. Check the URL."
        raise ServerError(message, response.status)

    def close(self) -> None:
        """Drops the sockets. A later request opens another."""
        self._pool.clear()
