import asyncio
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from operator import index
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

from tausim._connection import DEFAULT_URL, Connection, ServerError, checked_url
from tausim._protocol import action_of, info_of, task_choice
from tausim._types import Action, Message, Observation, Update

if TYPE_CHECKING:
    from tausim._batcher import Batcher

T = TypeVar("T")


class AsyncClient:
    """Plays any number of episodes at once. Calls that are made together travel together.

    `timeout` is in seconds, and covers the other party's reply. A server's token is read from TAUSIM_SERVE_TOKEN.

        async with AsyncClient(url) as client:
            episode = await client.reset("retail", seed=1)
            while not episode.done:
                await episode.step(await policy(episode.observation))
    """

    def __init__(self, url: str = DEFAULT_URL, timeout: float = 600) -> None:
        self._url, self._timeout = checked_url(url), timeout
        self._batcher: Batcher | None = None
        self._live: set[Episode] = set()

    async def reset(
        self,
        domain: str | None = None,
        *,
        seed: int | None = None,
        task_index: int | None = None,
        task_id: str | None = None,
        fresh: bool = False,
        difficulty: int | None = None,
    ) -> "Episode":
        """Starts an episode, of a random task unless one argument chooses it. `domain` defaults to the first served.

        With `fresh`, `seed` is a position in an endless stream of generated tasks. Count it up, since neighbours share
        a database. A hard dataset has a stream for each `difficulty` from 1 to 5.
        """
        request = task_choice({"task_index": task_index, "task_id": task_id, "difficulty": difficulty})
        request["op"] = "reset"
        if fresh:
            request["fresh"] = True
        if seed is not None:
            request["seed"] = index(seed)
        if domain is not None:
            request["domain"] = domain
        return await self._start(request)

    async def task_count(self, domain: str | None = None) -> int:
        """How many tasks the server has for a domain."""
        with closing(Connection(self._url, self._timeout)) as connection:
            return await asyncio.to_thread(connection.task_count, domain)

    async def close(self) -> None:
        """Abandons the live episodes and drops the connections. A later call opens others, in any event loop."""
        if self._batcher is None:
            return
        batcher = self._batcher
        try:
            await asyncio.gather(*(episode.close() for episode in self._live))
            # Resets that were under way make episodes too.
            await batcher.drain()
            await asyncio.gather(*(episode.close() for episode in self._live))
        finally:
            self._batcher = None
            await batcher.close()

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _submit(self, request: Mapping[str, object], receive: Callable[[Any], T]) -> asyncio.Future[T]:
        if self._batcher is None:
            # aiohttp takes a while to import, and `TausimEnv` does without it.
            from tausim._batcher import Batcher

            self._batcher = Batcher(self._url, self._timeout)
        elif self._batcher.loop is not asyncio.get_running_loop():
            raise RuntimeError("This client is open in another event loop. Close it there, or make one for each loop.")
        return self._batcher.submit(request, receive)

    async def _start(self, request: Mapping[str, object]) -> "Episode":
        def receive(update: Update) -> Episode:
            episode = Episode(self, update)
            if started.cancelled():
                episode._abandon().cancel()
            return episode

        started = self._submit({**request, "key": uuid4().hex}, receive)
        return await started


class Episode:
    """An episode on the server, which `AsyncClient.reset` makes. Play it to its end, or close it."""

    def __init__(self, client: AsyncClient, update: Update) -> None:
        self._client = client
        self._messages: list[Message] = []
        self._tools: list[dict[str, Any]] = []
        self._update = update
        client._live.add(self)
        self._follow(update)

    @property
    def id(self) -> str:
        """Names the episode on the server and in its run file."""
        return self._update["id"]

    @property
    def observation(self) -> Observation:
        """The whole conversation so far. The lists are yours, but later observations share what is in them."""
        return {"messages": [*self._messages], "tools": [*self._tools]}

    @property
    def reward(self) -> float | None:
        """0 until the episode ends. None means that it has no verdict, and should be left out of training."""
        reward = self._update["reward"]
        return None if reward is None else float(reward)

    @property
    def terminated(self) -> bool:
        return self._update["terminated"]

    @property
    def truncated(self) -> bool:
        return self._update["truncated"]

    @property
    def done(self) -> bool:
        return self._update["status"] != "live"

    @property
    def info(self) -> dict[str, Any]:
        """The same as `TausimEnv` gives."""
        return info_of(self._update)

    async def step(self, action: Action) -> list[Message]:
        """Plays an action, and gives the messages that answer it: tool results, or the other party's reply."""
        request = {"op": "step", "id": self.id, "step": self._update["step"], "action": action_of(action)}
        answers_from = len(self._messages) + 1
        await self._client._submit(request, self._follow)
        return self._messages[answers_from:]

    async def fork(self) -> "Episode":
        """A copy of the live episode with a database of its own."""
        return await self._client._start({"op": "fork", "id": self.id})

    async def close(self) -> None:
        """Abandons the episode if it is live. An abandoned episode is not saved."""
        if self in self._client._live:
            # A server that is gone holds nothing, and one that is out of reach will expire the episode.
            with suppress(ServerError):
                await self._abandon()

    async def __aenter__(self) -> "Episode":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _abandon(self) -> asyncio.Future[None]:
        self._client._live.discard(self)
        return self._client._submit({"op": "close", "id": self.id}, lambda _: None)

    def _follow(self, update: Update) -> None:
        # The answer to a step that was sent twice can come after that of the next one.
        if update["step"] < self._update["step"]:
            return
        added = update["added"]
        self._messages[added["from"] :] = added["messages"]
        self._tools = added.get("tools", self._tools)
        self._update = update
        if self.done:
            self._client._live.discard(self)
