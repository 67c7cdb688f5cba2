"""Gathers requests into batches, and hands each its own result as soon as the server has it."""

import asyncio
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import aiohttp

from tausim._connection import BACKOFF_SECONDS, RETRIES, ServerError, headers, no_answer, refusal

T = TypeVar("T")

# With several batches under way, this process reads one while the server plays the next.
_MOST_ITEMS = 64
# Half of what a server takes by default. A larger item goes alone, so that it is refused alone.
_MOST_BYTES = 500_000
# Results that come apart would be answered apart, until every batch held one item. So a request waits for company,
# for a time that grows with the work that the server still has.
_WAIT_PER_ITEM, _LONGEST_WAIT = 0.0002, 0.02

# NaN is not JSON, and would spoil a whole batch.
_encode = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode


@dataclass(slots=True)
class _Item:
    text: str
    receive: Callable[[Any], Any]
    future: asyncio.Future[Any]

    def fail(self, error: Exception) -> None:
        if not self.future.done():
            self.future.set_exception(error)

    def settle(self, result: Mapping[str, Any]) -> None:
        if "error" in result:
            self.fail(ServerError(result["error"], result["status"]))
            return
        value = self.receive(result.get("episode"))
        if not self.future.done():
            self.future.set_result(value)


class Batcher:
    """Belongs to the event loop that it is made in."""

    def __init__(self, url: str, timeout: float) -> None:
        self._url, self._timeout = url, timeout
        self.loop = asyncio.get_running_loop()
        # A batch that waits for a slow customer keeps its connection, and must not make others queue for one.
        connector = aiohttp.TCPConnector(limit=0)
        self._session = aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout(total=timeout))
        self._waiting: list[_Item] = []
        self._timer: asyncio.TimerHandle | None = None
        # Each batch under way, with its items that have no answer yet.
        self._sending: dict[asyncio.Task[None], dict[int, _Item]] = {}

    def submit(self, request: Mapping[str, object], receive: Callable[[Any], T]) -> asyncio.Future[T]:
        """`receive` is given the episode even if the future was cancelled, since the server has acted all the same."""
        item = _Item(_encode(request), receive, self.loop.create_future())
        if not self._waiting:
            self._timer = self.loop.call_later(min(self._under_way() * _WAIT_PER_ITEM, _LONGEST_WAIT), self._flush)
        self._waiting.append(item)
        if len(self._waiting) == _MOST_ITEMS:
            self._flush()
        return item.future

    async def drain(self) -> None:
        """Waits for every request that has been submitted."""
        self._flush()
        while self._sending:
            await asyncio.wait(self._sending)

    async def close(self) -> None:
        for task in self._sending:
            task.cancel()
        await self._session.close()

    def _under_way(self) -> int:
        return sum(map(len, self._sending.values()))

    def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        batch: list[_Item] = []
        size = 0
        for item in self._waiting:
            if batch and size + len(item.text) > _MOST_BYTES:
                self._start(batch)
                batch, size = [], 0
            batch.append(item)
            size += len(item.text)
        if batch:
            self._start(batch)
        self._waiting = []

    def _start(self, items: list[_Item]) -> None:
        unanswered = dict(enumerate(items))
        task = self.loop.create_task(self._send(unanswered))
        self._sending[task] = unanswered
        task.add_done_callback(self._sending.pop)

    async def _send(self, unanswered: dict[int, _Item]) -> None:
        failure: Exception = ServerError("The client was closed before the server answered.")
        try:
            await self._retrying(unanswered)
        except Exception as error:
            failure = error
        finally:
            for item in unanswered.values():
                item.fail(failure)

    async def _retrying(self, unanswered: dict[int, _Item]) -> None:
        cause = None
        for attempt in range(RETRIES + 1):
            if attempt:
                await asyncio.sleep(BACKOFF_SECONDS * (2 ** (attempt - 1) - 1))
            try:
                await self._post(unanswered)
            except asyncio.TimeoutError as error:
                message = f"No answer from {self._url} in {self._timeout} seconds. Send it again, or raise `timeout`."
                raise ServerError(message) from error
            except aiohttp.ClientError as error:
                cause = error
            if not unanswered:
                return
        raise no_answer(self._url) from cause

    async def _post(self, unanswered: dict[int, _Item]) -> None:
        """Takes each item out as it is answered, so that a retry holds only the rest."""
        keys, items = list(unanswered), list(unanswered.values())
        body = f'{{"items":[{",".join(item.text for item in items)}]}}'.encode()
        request = self._session.post(f"{self._url}/batch", data=body, headers=headers(), allow_redirects=False)
        async with request as response:
            if response.status == 413 and len(items) > 1:
                unanswered.clear()
                self._start(items[: len(items) // 2])
                self._start(items[len(items) // 2 :])
                return
            if response.content_type != "application/x-ndjson":
                if response.status == 404:
                    raise ServerError(f"{self._url} takes no batches. Check the URL, or update tausim there.", 404)
                raise refusal(self._url, response.status, await response.read())
            rest = b""
            async for chunk in response.content.iter_any():
                *lines, rest = (rest + chunk).split(b"\n")
                for result in json.loads(b"[%b]" % b",".join(lines)):
                    unanswered.pop(keys[result["index"]]).settle(result)
