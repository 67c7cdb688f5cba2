import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tausim._client import AsyncClient, Episode
from tausim._connection import DEFAULT_URL, ServerError
from tausim._protocol import first_seed, number_for, task_choice
from tausim._render import checked_render_mode, transcript
from tausim._spaces import ActionSpace, ObservationSpace
from tausim._types import Action, Observation

Observations = tuple[Observation, ...]
Infos = dict[str, Any]


@dataclass
class _Member:
    """One of the environments."""

    index: int
    episode: Episode | None = None
    group: int = 0
    # The group and the choice of task for a start that is due, which a retry keeps.
    due: tuple[int, dict[str, Any]] | None = None
    # The episode is over, and the caller has been told.
    is_spent: bool = False
    # What the step under way has done. It outlasts an error, so that nothing is played twice.
    has_moved: bool = False
    ended: tuple[Episode, int] | None = None

    @property
    def current(self) -> Episode:
        if self.episode is None:
            raise ResetNeeded("There is no episode. Call reset() first.")
        return self.episode


class TausimVectorEnv(VectorEnv[Observations, Sequence[Action], NDArray[Any]]):
    """`num_envs` episodes that step together. A step lasts as long as its slowest customer.

    Each `group_size` episodes that start in a row play one task, and have the same number in `infos["group"]`. After
    `reset` they are neighbours. After an autoreset they are whichever environments came free, so none ever waits.
    The other arguments are those of `TausimEnv`.
    """

    def __init__(
        self,
        num_envs: int,
        url: str = DEFAULT_URL,
        domain: str | None = None,
        timeout: float = 600,
        *,
        group_size: int = 1,
        fresh: bool = False,
        difficulty: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        if num_envs < 1 or group_size < 1 or num_envs % group_size:
            raise ValueError(f"num_envs is {num_envs}, but must be a positive multiple of group_size ({group_size}).")
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode(autoreset_mode), "render_modes": ["ansi"], "render_fps": 1}
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self.single_observation_space, self.single_action_space = ObservationSpace(), ActionSpace()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._client = AsyncClient(url, timeout)
        self._reset = partial(self._client.reset, domain, fresh=fresh)
        self._group_size, self._difficulty = group_size, difficulty
        self._members = [_Member(index) for index in range(num_envs)]
        self._first_seed: int | None = None
        self._started = 0
        # The caller may be inside an event loop of its own, as in a notebook.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._turn = asyncio.Lock()

    @property
    def episode_ids(self) -> tuple[str, ...]:
        """They name the episodes on the server and in its run file."""
        return tuple(member.current.id for member in self._members)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        """Starts new groups in every environment, or in those of `options["reset_mask"]`.

        `task_index` or `task_id` is one task for all, or a list with one for each group. `difficulty` stays in force.
        """
        chosen = dict(options or {})
        mask = np.asarray(chosen.pop("reset_mask", [True] * self.num_envs))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans.")
        difficulty = chosen.pop("difficulty", self._difficulty)
        members = [member for member in self._members if mask[member.index]]
        choices = _for_each_group(chosen, -(-len(members) // self._group_size))
        super().reset(seed=seed)
        self._difficulty = difficulty
        if seed is not None or self._first_seed is None:
            self._first_seed, self._started = first_seed(self.np_random), 0
        if mask.all() or chosen:
            self._started += -self._started % self._group_size

        async def start() -> None:
            for place, member in enumerate(members):
                self._deal(member, choices[place // self._group_size])
                member.has_moved, member.ended = False, None
            await _all(members, self._restart)

        self._run(start)
        return self._observations(), self._infos()

    def step(self, actions: Sequence[Action]) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], Infos]:
        """If some environments raise, the others' results are kept. Step again, and only the former are played."""
        if isinstance(actions, str) or len(actions) != self.num_envs:
            raise ValueError(f"Give a list of {self.num_envs} actions, one for each environment.")
        mode = self.metadata["autoreset_mode"]
        self._run(lambda: self._play(actions, mode))
        rewards = np.zeros(self.num_envs)
        terminated, truncated = np.zeros((2, self.num_envs), dtype=np.bool_)
        infos = self._infos()
        for member in self._members:
            if member.ended:
                at, (episode, group) = member.index, member.ended
                terminated[at], truncated[at] = episode.terminated, episode.truncated
                rewards[at] = 0 if member.is_spent else number_for(episode.reward, episode.info)
                member.is_spent = episode is member.episode
                if mode == AutoresetMode.SAME_STEP:
                    final = {"final_obs": episode.observation, "final_info": {**episode.info, "group": group}}
                    infos = self._add_info(infos, final, at)
            member.has_moved, member.ended = False, None
        return self._observations(), rewards, terminated, truncated, infos

    def render(self) -> Any:
        """With `render_mode="ansi"`, gives each conversation as text."""
        return tuple(transcript(each["messages"]) for each in self._observations()) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        try:
            asyncio.run_coroutine_threadsafe(self._client.close(), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> "TausimVectorEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        # After Ctrl-C the work goes on, and the next call waits for it.
        async def in_turn() -> None:
            async with self._turn:
                await work()

        if self.closed:
            raise ResetNeeded("The environment is closed. Make another.")
        asyncio.run_coroutine_threadsafe(in_turn(), self._loop).result()

    async def _play(self, actions: Sequence[Action], mode: AutoresetMode) -> None:
        async def move(member: _Member) -> None:
            if member.due:
                await self._restart(member)
            else:
                episode = member.current
                # One can also end before its first turn, as when the customer's model fails.
                if not episode.done:
                    await episode.step(actions[member.index])
                member.ended = (episode, member.group) if episode.done else None
            member.has_moved = True

        if any(
            member.episode is None or (member.due and not (member.is_spent or member.ended)) for member in self._members
        ):
            raise ResetNeeded("Not every environment has an episode. Call reset() first.")
        if mode == AutoresetMode.NEXT_STEP:
            self._deal_to(member for member in self._members if member.is_spent)
        await _all([member for member in self._members if not member.has_moved], move)
        if mode == AutoresetMode.SAME_STEP:
            self._deal_to(member for member in self._members if member.ended and member.ended[0] is member.episode)
            await _all([member for member in self._members if member.due], self._restart)

    def _deal_to(self, members: Iterable[_Member]) -> None:
        for member in members:
            if not member.due:
                self._deal(member, {})

    def _deal(self, member: _Member, choice: dict[str, Any]) -> None:
        group = self._started // self._group_size
        self._started += 1
        member.due = group, {"difficulty": self._difficulty, **(choice or {"seed": (self._first_seed or 0) + group})}

    async def _restart(self, member: _Member) -> None:
        assert member.due
        group, choice = member.due
        if member.episode:
            await member.episode.close()
        member.episode = await self._reset(**choice)
        member.group, member.due, member.is_spent = group, None, False

    def _observations(self) -> Observations:
        return tuple(member.current.observation for member in self._members)

    def _infos(self) -> Infos:
        infos: Infos = {}
        for member in self._members:
            infos = self._add_info(infos, {**member.current.info, "group": member.group}, member.index)
        return infos


def _for_each_group(options: dict[str, Any], groups: int) -> list[dict[str, Any]]:
    choices: list[dict[str, Any]] = [{} for _ in range(groups)]
    for name, given in options.items():
        values = list(given) if np.ndim(given) else [given] * groups
        if len(values) != groups:
            raise ValueError(f"{name} has {len(values)} values. Give one, or one for each of the {groups} groups.")
        for choice, value in zip(choices, values, strict=True):
            if task_choice({name: value}):
                choice[name] = value
    return choices


async def _all(members: Sequence[_Member], work: Callable[[_Member], Awaitable[None]]) -> None:
    """Lets every member finish, and then raises the first error."""
    results = await asyncio.gather(*map(work, members), return_exceptions=True)
    failed = {member.index: result for member, result in zip(members, results, strict=True) if result is not None}
    if failed:
        (first, error), *others = failed.items()
        also = f" (and {', '.join(str(index) for index, _ in others)})" if others else ""
        message = f"Environment {first}{also}: {error}"
        raise (ServerError(message, error.status) if isinstance(error, ServerError) else ValueError(message)) from error
