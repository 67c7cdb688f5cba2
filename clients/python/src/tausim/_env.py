import warnings
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from operator import index
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from tausim._connection import Connection, ServerError
from tausim._spaces import ActionSpace, ObservationSpace
from tausim._types import Action, Observation, State

# `index` also takes NumPy's integers, which JSON does not.
_CHOICES: dict[str, tuple[str, Callable[[Any], object]]] = {
    "task_index": ("taskIndex", index),
    "task_id": ("taskId", str),
}


def _info(state: State) -> dict[str, Any]:
    # No episode id, as Gymnasium expects the same seed and actions to give the same info.
    return {
        "domain": state["domain"],
        "task_index": state["taskIndex"],
        "status": state["status"],
        "stop_reason": state["stopReason"],
        "failed_checks": state["failedChecks"],
        "detail": state["detail"],
    }


class TausimEnv(gymnasium.Env[Observation, Action]):
    """One episode at a time, in the seat that the server offers.

    `domain` defaults to the first that is served. `timeout` is in seconds, and covers the other party's reply.
    A server's token is read from TAUSIM_SERVE_TOKEN.
    """

    def __init__(self, url: str = "http://127.0.0.1:8300", domain: str | None = None, timeout: float = 600) -> None:
        self.observation_space = ObservationSpace()
        self.action_space = ActionSpace()
        self._url, self._domain, self._timeout = url, domain, timeout
        self._connection = Connection(url, timeout)
        self._episode: tuple[str, int] | None = None

    @property
    def episode_id(self) -> str:
        """Names the episode on the server and in its run file."""
        return self._current()[0]

    @property
    def task_count(self) -> int:
        """How many tasks the server has for this domain."""
        served: dict[str, int] = {
            domain["name"]: domain["taskCount"] for domain in self._connection.send("GET", "/domains")["domains"]
        }
        name = self._domain or next(iter(served))
        if name not in served:
            raise ValueError(f"The domain {name!r} is not served. Choose from {', '.join(served)}.")
        return served[name]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Abandons any live episode and starts another, of a drawn task unless `options` names one."""
        super().reset(seed=seed)
        body: dict[str, object] = {}
        for name, value in (options or {}).items():
            if name not in _CHOICES:
                raise ValueError(f"Unknown option {name!r}. Choose from {', '.join(_CHOICES)}.")
            field, convert = _CHOICES[name]
            body[field] = convert(value)
        if not body:
            body["seed"] = int(self.np_random.integers(2**31))
        if self._domain is not None:
            body["domain"] = self._domain
        self._release()
        state = self._follow(self._connection.send("POST", "/episodes", body))
        if state["status"] != "live":
            raise ServerError(f"The episode ended before its first turn: {state['detail'] or state['stopReason']}", 200)
        return state["observation"], _info(state)

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The reward is 1 on the last step of an episode that passed, and otherwise 0."""
        episode, step = self._current()
        body = {"step": step, "action": action if isinstance(action, str) else dict(action)}
        state = self._follow(self._connection.send("POST", f"/episodes/{episode}/step", body))
        if state["reward"] is None:
            message = f"The episode is {state['status']}, so its reward of 0 says nothing of the policy."
            warnings.warn(f"{message} {state['detail']}", stacklevel=2)
        return state["observation"], float(state["reward"] or 0), state["terminated"], state["truncated"], _info(state)

    def fork(self) -> "TausimEnv":
        """A copy of the live episode with a database of its own. Step it without a reset, and close it afterwards."""
        state = self._connection.send("POST", f"/episodes/{self.episode_id}/fork")
        fork = TausimEnv(self._url, self._domain, self._timeout)
        fork.np_random = deepcopy(self.np_random)
        fork._follow(state)
        return fork

    def close(self) -> None:
        # A server that is gone holds nothing, and one that is out of reach will expire the episode.
        with suppress(ServerError):
            self._release()
        self._episode = None
        self._connection.close()

    def _current(self) -> tuple[str, int]:
        if self._episode is None:
            raise ResetNeeded("There is no episode. Call reset() first.")
        return self._episode

    def _follow(self, state: State) -> State:
        self._episode = state["id"], state["step"]
        return state

    def _release(self) -> None:
        if self._episode is not None:
            self._connection.send("DELETE", f"/episodes/{self.episode_id}")
            self._episode = None
