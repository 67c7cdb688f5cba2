import asyncio
import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import aiohttp
import pytest

from tausim import AsyncClient, ServerError, TausimEnv

LOOK_UP = {"tool_calls": [{"function": {"name": "get_details_by_id", "arguments": {"id": "L1"}}}]}


@pytest.fixture
def batches(monkeypatch: pytest.MonkeyPatch) -> list[int]:
    """The size of each batch that is sent."""
    sizes: list[int] = []
    post = aiohttp.ClientSession.post

    def counting(session: aiohttp.ClientSession, url: str, **rest: Any) -> Any:
        sizes.append(len(json.loads(rest["data"])["items"]))
        return post(session, url, **rest)

    monkeypatch.setattr(aiohttp.ClientSession, "post", counting)
    return sizes


@pytest.fixture
def slow(serve: Callable[..., str]) -> Iterator[tuple[str, threading.Event]]:
    """A server with room for two episodes, whose model customer answers "Hold on." only once the event is set."""
    go_on = threading.Event()

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if asked["messages"][-1]["content"] == "Hold on.":
                go_on.wait(30)
            body = json.dumps({"choices": [{"message": {"content": "Hello."}}]}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        customer = ["--user-llm", "stand-in", "--user-base-url", f"http://127.0.0.1:{model.server_port}/v1"]
        yield serve("--domain", "retail", "--max-episodes", "2", "--no-user-guard", *customer), go_on
        go_on.set()
        model.shutdown()


def test_gives_what_the_blocking_environment_gives(url: str) -> None:
    async def play() -> None:
        async with AsyncClient(url) as client:
            episode = await client.reset("telecom", task_index=3)
            assert (episode.observation, episode.info) == env.reset(options={"task_index": 3})
            assert await client.task_count("telecom") == env.task_count
            for action in ("What is your phone number?", LOOK_UP):
                answers = await episode.step(action)
                assert answers == episode.observation["messages"][-1:]
                mine = episode.observation, episode.reward, episode.terminated, episode.truncated, episode.info
                assert mine == env.step(action)
            fork = await episode.fork()
            assert await fork.step("") == []
            assert (fork.done, fork.reward, episode.done, fork.observation) == (True, 0, False, episode.observation)

    with TausimEnv(url, "telecom") as env:
        asyncio.run(play())


def test_calls_made_together_travel_together_and_fail_alone(url: str, batches: list[int]) -> None:
    async def play() -> list[Any]:
        async with AsyncClient(url) as client:
            episodes = await asyncio.gather(*(client.reset("telecom", seed=seed) for seed in range(20)))
            actions: list[Any] = [{"content": 7}, {"content": float("nan")}, *[LOOK_UP] * 18]
            steps = (episode.step(action) for episode, action in zip(episodes, actions, strict=True))
            return await asyncio.gather(*steps, return_exceptions=True)

    refused, unsendable, *answers = asyncio.run(play())
    assert (refused.status, type(unsendable)) == (400, ValueError)
    assert [messages[0]["role"] for messages in answers] == ["tool"] * 18
    assert batches == [20, 19, 20]


def test_a_slow_customer_holds_up_nobody_and_a_cancelled_step_is_followed(slow: tuple[str, threading.Event]) -> None:
    url, go_on = slow

    async def play() -> None:
        async with AsyncClient(url) as client:
            held, free = await asyncio.gather(client.reset(), client.reset())
            waiting, quick = asyncio.create_task(held.step("Hold on.")), asyncio.create_task(free.step("Your name?"))
            await quick
            assert await free.step("Your email address?") == [{"role": "user", "content": "Hello."}]
            assert not waiting.done()
            waiting.cancel()
            go_on.set()
            await held.step("Hold on.")
            await held.step("Thank you.")
            said = [message["content"] for message in held.observation["messages"][-4:]]
            assert said == ["Hold on.", "Hello.", "Thank you.", "Hello."]

    asyncio.run(play())


def test_leaves_no_episode_behind(serve: Callable[..., str]) -> None:
    client = AsyncClient(serve("--domain", "retail", "--max-episodes", "2"))

    async def play() -> None:
        async with client:
            await client.reset()
            cancelled = asyncio.create_task(client.reset())
            await asyncio.sleep(0)
            cancelled.cancel()

    async def fill() -> list[Any]:
        async with client:
            return await asyncio.gather(*(client.reset() for _ in range(3)), return_exceptions=True)

    asyncio.run(play())
    assert [getattr(result, "status", None) for result in asyncio.run(fill())] == [None, None, 429]


def test_splits_a_batch_that_is_too_large(serve: Callable[..., str]) -> None:
    async def play() -> list[Any]:
        async with AsyncClient(serve("--domain", "retail", "--max-body-bytes", "100000")) as client:
            episodes = await asyncio.gather(*(client.reset() for _ in range(8)))
            steps = (episode.step("word " * (8_000 if at else 200_000)) for at, episode in enumerate(episodes))
            return await asyncio.gather(*steps, return_exceptions=True)

    assert [getattr(result, "status", None) for result in asyncio.run(play())] == [413, *[None] * 7]


def test_a_step_whose_answer_is_dropped_is_applied_once(
    url: str, monkeypatch: pytest.MonkeyPatch, batches: list[int]
) -> None:
    async def drop(stream: aiohttp.StreamReader) -> bytes:
        await readany(stream)
        monkeypatch.setattr(aiohttp.StreamReader, "readany", readany)
        raise aiohttp.ClientPayloadError

    async def play() -> list[str]:
        async with AsyncClient(url) as client:
            episode = await client.reset("telecom")
            monkeypatch.setattr(aiohttp.StreamReader, "readany", drop)
            await episode.step(LOOK_UP)
            return [message["role"] for message in (await episode.fork()).observation["messages"]]

    readany = aiohttp.StreamReader.readany
    assert asyncio.run(play()).count("tool") == 1
    assert batches == [1, 1, 1, 1, 2]


def test_explains_a_wrong_url(url: str) -> None:
    async def play() -> None:
        async with AsyncClient(f"{url}/elsewhere") as client:
            await client.reset()

    with pytest.raises(ServerError, match="Check the URL"):
        asyncio.run(play())
