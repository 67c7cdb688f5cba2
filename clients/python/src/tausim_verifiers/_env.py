"""Keeps a server for as long as verifiers serves the environment."""

import asyncio
from contextlib import AsyncExitStack
from copy import copy
from typing import Any

import verifiers.v1 as vf

from tausim import AsyncClient
from tausim_verifiers._harness import SupportHarness
from tausim_verifiers._tasks import ID, Server, SupportConfig, SupportTask


class SupportEnvConfig(vf.EnvConfig):
    # The model runs no code, so it needs none of the remote sandboxes that verifiers starts by default.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class SupportEnv(vf.Env[SupportEnvConfig]):
    def __init__(self, config: SupportEnvConfig) -> None:
        super().__init__(config)
        if not isinstance(vf.load_harness(config.agent_harnesses()["agent"]), SupportHarness):
            raise ValueError(f"Only {ID}'s own harness can reach tausim's tools. Leave out --env.agent.harness.")
        self._open = AsyncExitStack()
        self._server: Server | None = None

    async def start(self) -> None:
        tasks: SupportConfig = self.taskset.config
        url = await asyncio.to_thread(self._open.enter_context, tasks.serve())
        client = await self._open.enter_async_context(AsyncClient(url))
        self._server = Server(client, tasks.served_domain)

    async def stop(self) -> None:
        self._server = None
        await self._open.aclose()

    async def run(self, task: SupportTask, agents: vf.Agents) -> None:
        if self._server is None:
            raise RuntimeError("The server is not running. Play episodes inside `async with env.serving()`.")
        connected = copy(task)
        connected.server = self._server
        await agents.agent.run(connected)


def load_environment(*, agent: dict[str, Any] | None = None, **taskset: Any) -> SupportEnv:
    """Takes the fields of `SupportConfig`, and in `agent` those of verifiers' `AgentConfig`, such as `max_turns`."""
    return SupportEnv(SupportEnvConfig.model_validate({"taskset": {**taskset, "id": ID}, "agent": agent or {}}))
