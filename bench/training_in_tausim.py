"""Plays a file of recorded episodes against `tausim serve`, and prints the steps a second.

Usage: training_in_tausim.py FILE URL blocking|async
"""

import asyncio
import json
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import tausim

LIVE = 256


def check(recorded: Any, info: dict[str, Any]) -> None:
    if info["status"] != recorded["status"]:
        sys.exit(f"{recorded['taskId']} was recorded as {recorded['status']}, but ended as {info}")


def one_at_a_time(url: str, episodes: list[Any]) -> None:
    with ExitStack() as stack:
        domains = {recorded["domain"] for recorded in episodes}
        envs = {domain: stack.enter_context(tausim.TausimEnv(url, domain)) for domain in domains}
        for recorded in episodes:
            env = envs[recorded["domain"]]
            _, info = env.reset(options={"task_id": recorded["taskId"]})
            for action in recorded["actions"]:
                *_, info = env.step(action)
            check(recorded, info)


async def many_at_once(url: str, episodes: list[Any]) -> None:
    waiting = iter(episodes)

    async def play() -> None:
        for recorded in waiting:
            episode = await client.reset(recorded["domain"], task_id=recorded["taskId"])
            for action in recorded["actions"]:
                # A policy would ask for the whole conversation.
                assert episode.observation["messages"]
                await episode.step(action)
            check(recorded, episode.info)

    async with tausim.AsyncClient(url) as client:
        await asyncio.gather(*(play() for _ in range(LIVE)))


def main(file: str, url: str, client: str) -> None:
    episodes = json.loads(Path(file).read_bytes())
    started = time.perf_counter()
    if client == "blocking":
        one_at_a_time(url, episodes)
    else:
        asyncio.run(many_at_once(url, episodes))
    print(sum(len(recorded["actions"]) for recorded in episodes) / (time.perf_counter() - started))


main(*sys.argv[1:])
