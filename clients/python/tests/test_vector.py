import asyncio
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from tausim import ServerError, TausimEnv, TausimVectorEnv

LOOK_UP: Any = {"tool_calls": [{"function": {"name": "get_details_by_id", "arguments": {"id": "L1"}}}]}
END = ""


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items() if name.lstrip("_") != "group"}
    return [plain(each) for each in value] if isinstance(value, tuple | np.ndarray) else value


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_gives_what_gymnasiums_own_vector_gives(serve: Callable[..., str], mode: AutoresetMode) -> None:
    url = serve("--domain", "telecom", "--num-tasks", "1", "--max-steps", "7")
    theirs = SyncVectorEnv([lambda: TausimEnv(url)] * 2, autoreset_mode=mode)
    with TausimVectorEnv(2, url, autoreset_mode=mode) as ours:
        assert plain(ours.reset(seed=1)) == plain(theirs.reset(seed=1))
        endings = []
        for actions in [(LOOK_UP, END), (LOOK_UP, LOOK_UP), (LOOK_UP, END), (LOOK_UP, LOOK_UP), (END, LOOK_UP)]:
            observations, _, terminated, truncated, _ = result = ours.step(actions)
            assert plain(result) == plain(theirs.step(actions))
            assert observations in ours.observation_space
            endings += [(terminated.any(), truncated.any())]
            if mode == AutoresetMode.DISABLED and (mask := terminated | truncated).any():
                mine, other = (envs.reset(options={"reset_mask": mask})[0] for envs in (ours, theirs))
                assert mine == other
    theirs.close()
    assert np.any(endings, axis=0).all()


def test_a_group_plays_one_task_through_autoresets(url: str) -> None:
    def tasks_by_group(seed: int) -> dict[int, list[int]]:
        found: dict[str, tuple[int, int]] = {}
        with TausimVectorEnv(6, url, "telecom", group_size=3) as envs:
            _, infos = envs.reset(seed=seed)
            assert list(infos["group"]) == [0, 0, 0, 1, 1, 1]
            for turn in range(9):
                found.update(zip(envs.episode_ids, zip(infos["group"], infos["task_index"], strict=True), strict=True))
                *_, infos = envs.step([END if (turn + at) % 4 == 0 else "Hello." for at in range(6)])
        return {group: [task for other, task in found.values() if other == group] for group in range(5)}

    groups = tasks_by_group(1)
    assert all(tasks == tasks[:1] * 3 for tasks in groups.values())
    assert len({tasks[0] for tasks in groups.values()}) > 2
    assert groups == tasks_by_group(1) != tasks_by_group(2)


def test_without_autoreset_finished_members_wait_for_their_group(url: str) -> None:
    with TausimVectorEnv(4, url, "telecom", group_size=2, autoreset_mode="Disabled", render_mode="ansi") as envs:
        with pytest.raises(ResetNeeded):
            envs.step([END] * 4)
        _, infos = envs.reset(options={"task_index": np.array([7, 3])})
        assert list(infos["task_index"]) == [7, 7, 3, 3]
        envs.step([END, LOOK_UP, LOOK_UP, LOOK_UP])
        _, _, terminated, _, _ = envs.step([LOOK_UP, END, LOOK_UP, LOOK_UP])
        assert list(terminated) == [True, True, False, False]
        assert [text.count("get_details_by_id(") for text in envs.render()] == [0, 1, 2, 2]
        with pytest.raises(ValueError, match="each of the 2 groups"):
            envs.reset(options={"task_index": [1, 2, 3]})


def test_a_refused_action_loses_no_other_result(url: str) -> None:
    with TausimVectorEnv(3, url, "telecom") as envs:
        envs.reset(seed=1)
        with pytest.raises(ServerError, match="Environment 1: action"):
            envs.step([LOOK_UP, {"content": 7}, END])
        observations, _, terminated, _, _ = envs.step([LOOK_UP, LOOK_UP, END])
    assert [[message["role"] for message in each["messages"]].count("tool") for each in observations] == [1, 1, 0]
    assert list(terminated) == [False, False, True]


def test_takes_wrappers_and_works_inside_an_event_loop(url: str) -> None:
    async def notebook() -> Any:
        with TausimVectorEnv(2, url, "telecom") as envs:
            wrapped = DictInfoToList(RecordEpisodeStatistics(envs))
            wrapped.reset(seed=1)
            wrapped.step([LOOK_UP, LOOK_UP])
            return wrapped.step([LOOK_UP, END])[-1]

    live, ended = asyncio.run(notebook())
    assert ("episode" in live, ended["episode"]["l"], ended["status"]) == (False, 2, "failed")


def test_fresh_tasks_are_taken_in_order(url: str) -> None:
    with (
        TausimVectorEnv(4, url, "telecom", group_size=2, fresh=True) as envs,
        TausimEnv(url, "telecom", fresh=True) as env,
    ):
        observations, infos = envs.reset(seed=1)
        alone = [env.reset(seed=1), env.reset()]
        first = alone[0][1]["task_index"]
        assert list(infos["task_index"]) == [first, first, first + 1, first + 1]
        assert [observation for observation, _ in alone] == list(observations[::2])
        with pytest.raises(ServerError, match="no levels"):
            env.reset(options={"difficulty": 2})
