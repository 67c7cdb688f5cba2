from contextlib import suppress
from copy import deepcopy
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from tausim._connection import DEFAULT_URL, Connection, ServerError
from tausim._protocol import action_of, info_of, number_for, require_live, task_choice
from tausim._spaces import ActionSpace, ObservationSpace
from tausim._types import Action, Observation, State


class TausimEnv(gymnasium.Env[Observation, Action]):
    """One episode at a time, in the seat that the server offers.

    `domain` defaults to the first that is served. `timeout` is in seconds, and covers the other party's reply.
    A server's token is read from TAUSIM_SERVE_TOKEN.
    """

    def __init__(self, url: str = DEFAULT_URL, domain: str | None = None, timeout: float = 600) -> None:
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
        return self._connection.task_count(self._domain)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Abandons any live episode and starts another, of a drawn task unless `options` names one."""
        super().reset(seed=seed)
        body = task_choice(options or {})
        if not body:
            body["seed"] = int(self.np_random.integers(2**31))
        if self._domain is not None:
            body["domain"] = self._domain
        self._release()
        state = self._follow(self._connection.send("POST", "/episodes", body))
        require_live(info_of(state))
        return state["observation"], info_of(state)

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The reward is 1 on the last step of an episode that passed, and otherwise 0."""
        episode, step = self._current()
        body = {"step": step, "action": action_of(action)}
        state = self._follow(self._connection.send("POST", f"/episodes/{episode}/step", body))
        info = info_of(state)
        return state["observation"], number_for(state["reward"], info), state["terminated"], state["truncated"], info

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
