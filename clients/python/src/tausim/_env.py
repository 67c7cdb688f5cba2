from contextlib import suppress
from copy import deepcopy
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from tausim._connection import DEFAULT_URL, Connection, ServerError
from tausim._protocol import action_of, first_seed, info_of, number_for, require_live, task_choice
from tausim._render import checked_render_mode, transcript
from tausim._spaces import ActionSpace, ObservationSpace
from tausim._types import Action, Message, Observation, State


class TausimEnv(gymnasium.Env[Observation, Action]):
    """One episode at a time, in the seat that the server offers.

    `domain` defaults to the first that is served. `timeout` is in seconds, and covers the other party's reply.
    With `fresh`, tasks come from an endless stream of generated ones. A server's token is read from TAUSIM_SERVE_TOKEN.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        url: str = DEFAULT_URL,
        domain: str | None = None,
        timeout: float = 600,
        *,
        fresh: bool = False,
        difficulty: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self._fresh, self._difficulty = fresh, difficulty
        self._position: int | None = None
        self._messages: list[Message] = []
        self._printed = 0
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
        if seed is not None:
            self._position = None
        body = task_choice({"difficulty": self._difficulty, **(options or {})})
        if "taskIndex" not in body and "taskId" not in body:
            # Neighbouring fresh tasks share a database, so they are taken in order.
            counts_up = self._fresh and self._position is not None
            self._position = (self._position or 0) + 1 if counts_up else first_seed(self.np_random)
            body["seed"] = self._position
        if self._fresh:
            body["fresh"] = True
        if self._domain is not None:
            body["domain"] = self._domain
        self._release()
        self._printed = 0
        state = self._follow(self._connection.send("POST", "/episodes", body))
        require_live(info_of(state))
        return state["observation"], info_of(state)

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The reward comes on the last step, and is 1 if the episode passed."""
        episode, step = self._current()
        body = {"step": step, "action": action_of(action)}
        state = self._follow(self._connection.send("POST", f"/episodes/{episode}/step", body))
        info = info_of(state)
        return state["observation"], number_for(state["reward"], info), state["terminated"], state["truncated"], info

    def fork(self) -> "TausimEnv":
        """A copy of the live episode with a database of its own. Step it without a reset, and close it afterwards."""
        state = self._connection.send("POST", f"/episodes/{self.episode_id}/fork")
        fork = TausimEnv(
            self._url,
            self._domain,
            self._timeout,
            fresh=self._fresh,
            difficulty=self._difficulty,
            render_mode=self.render_mode,
        )
        fork._position, fork._printed = self._position, self._printed
        fork.np_random = deepcopy(self.np_random)
        fork._follow(state)
        return fork

    def render(self) -> Any:
        """With `ansi`, gives the conversation as text. With `human`, each message is printed as it comes."""
        if self.render_mode == "human":
            print(transcript(self._messages[self._printed :]), end="")
            self._printed = len(self._messages)
        return transcript(self._messages) if self.render_mode == "ansi" else None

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
        self._messages = [*state["observation"]["messages"]]
        if self.render_mode == "human":
            self.render()
        return state

    def _release(self) -> None:
        if self._episode is not None:
            self._connection.send("DELETE", f"/episodes/{self.episode_id}")
            self._episode = None
