"""Which tasks there are, and what a rollout of one scores."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

import verifiers.v1 as vf
from pydantic import Field, PrivateAttr, model_validator

import tausim

ID = "tausim-verifiers"


class SupportConfig(vf.TasksetConfig):
    id: str = ID
    domain: str = "retail"
    """A bundled domain's name, or the path of your own."""
    split: str = "train"
    """The split of its tasks. Evaluate on `test`."""
    fresh: bool = False
    """Takes the tasks from an endless stream of generated ones."""
    difficulty: int | None = Field(None, ge=1, le=5)
    """The level of the fresh tasks of a hard dataset."""
    reward: Literal["verdict", "progress"] = "verdict"
    """`progress` also rewards a near miss."""
    options: dict[str, Any] = Field(default_factory=dict)
    """More options for `tausim.serve`, such as `dataset`, `user_llm` and `max_steps`."""
    url: str | None = None
    """A running `tausim serve`, in place of one that starts with the environment."""

    @model_validator(mode="after")
    def _check(self) -> "SupportConfig":
        if self.url and (self.options or (self.split, self.reward) != ("train", "verdict")):
            raise ValueError("With `url`, the server's own flags decide. Leave out `split`, `reward` and `options`.")
        if self.difficulty and not self.fresh:
            raise ValueError("Only fresh tasks are chosen by `difficulty`. Add `fresh`, or use the split level-N.")
        for name in self.options:
            if name.replace("-", "_") in ("domain", "task_split_name", "reward", "seat"):
                raise ValueError(f"`options` cannot hold {name}. The taskset has `domain`, `split` and `reward`.")
        return self

    def serve(self) -> AbstractContextManager[str]:
        """Gives the URL of a server of these tasks. One that starts here keeps no run file unless it is asked to."""
        if self.url:
            return nullcontext(self.url)
        options = {"save": "save_to" in self.options, **self.options}
        return tausim.serve(domain=self.domain, task_split_name=self.split, reward=self.reward, **options)

    @property
    def served_domain(self) -> str | None:
        """A server that starts here has one domain, whose name may not be its path."""
        return self.domain if self.url else None


class SupportData(vf.TaskData):
    """A task's position is all that leaves the server, so no trace holds its solution."""

    # The conversation comes from the server, but verifiers refuses a task with no prompt at all.
    prompt: str = ""
    task_index: int
    fresh: bool = False
    difficulty: int | None = None


@dataclass(frozen=True)
class Server:
    """The server that all the rollouts of an environment share."""

    client: tausim.AsyncClient
    domain: str | None


class SupportState(vf.State):
    _server: Server | None = PrivateAttr(None)


class SupportTask(vf.Task[SupportData, SupportState]):
    server: Server | None = None

    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        trace.state._server = self.server

    @vf.reward
    async def tausim(self, trace: vf.Trace) -> float:
        return float(trace.info["tausim"]["reward"])

    @vf.metric
    async def outcome(self, trace: vf.Trace) -> dict[str, float]:
        info = trace.info["tausim"]
        return {
            "passed": float(info["status"] == "passed"),
            "paused": float(info["status"] == "paused"),
            "cut_short": float(info["status"] == "live"),
            "failed_checks": float(len(info["failed_checks"])),
        }


class SupportTaskset(vf.Taskset[SupportTask, SupportConfig]):
    def __init__(self, config: SupportConfig) -> None:
        super().__init__(config)
        self.INFINITE = config.fresh

    def load(self) -> Iterator[SupportTask]:
        config: SupportConfig = self.config
        source = f"fresh-{config.difficulty or 'any'}" if config.fresh else "served" if config.url else config.split
        for at in count() if config.fresh else range(self._task_count()):
            name = f"{config.domain}/{source}/{at}"
            data = SupportData(name=name, task_index=at, fresh=config.fresh, difficulty=config.difficulty)
            yield SupportTask(data, config.task)

    def _task_count(self) -> int:
        config: SupportConfig = self.config
        with config.serve() as url, closing(tausim.TausimEnv(url, config.served_domain)) as env:
            return env.task_count
