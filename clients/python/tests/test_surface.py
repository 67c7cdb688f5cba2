"""The first release's public names and signatures. They may be added to."""

import inspect
from collections.abc import Callable
from typing import get_type_hints

import gymnasium
import pytest

import tausim

REQUIRED = inspect.Parameter.empty


def test_the_released_names_are_exported() -> None:
    for name in ["Action", "Message", "Observation", "ServerError", "TausimEnv"]:
        assert name in tausim.__all__
        assert hasattr(tausim, name)
    assert issubclass(tausim.TausimEnv, gymnasium.Env)
    assert {"messages", "tools"} <= set(get_type_hints(tausim.Observation))


@pytest.mark.parametrize(
    ("function", "positional", "by_name"),
    [
        (tausim.TausimEnv.__init__, {"url": "http://127.0.0.1:8300", "domain": None, "timeout": 600}, {}),
        (tausim.TausimEnv.reset, {}, {"seed": None, "options": None}),
        (tausim.TausimEnv.step, {"action": REQUIRED}, {}),
        (tausim.TausimEnv.fork, {}, {}),
        (tausim.TausimEnv.close, {}, {}),
        (tausim.ServerError.__init__, {"message": REQUIRED, "status": None}, {}),
    ],
)
def test_parameters_keep_their_names_order_and_defaults(
    function: Callable[..., object], positional: dict[str, object], by_name: dict[str, object]
) -> None:
    signature = inspect.signature(function)
    released = {**positional, **by_name}
    assert not inspect.iscoroutinefunction(function)
    assert list(signature.parameters)[1 : 1 + len(positional)] == list(positional)
    assert {name: signature.parameters[name].default for name in released} == released
    # Binding fails if a new parameter is required, or an old one can no longer be given in this way.
    signature.bind("self", *positional.values(), **by_name)
    signature.bind("self", **released)


def test_an_episode_gives_the_released_values(url: str) -> None:
    with gymnasium.make("tausim/Support-v0", url=url, domain="retail") as made:
        env = made.unwrapped
        assert isinstance(env, tausim.TausimEnv)
        assert env.task_count > 1
        observation, info = made.reset(options={"task_index": 1})
        assert {"messages", "tools"} <= set(observation)
        live: dict[str, object] = {"status": "live", "stop_reason": None, "failed_checks": [], "detail": None}
        assert {"domain": "retail", "task_index": 1, **live}.items() <= info.items()

        with env.fork() as fork:
            assert isinstance(fork.episode_id, str)
            assert fork.episode_id != env.episode_id
            _, reward, terminated, truncated, info = fork.step("")
        assert isinstance(reward, float)
        assert (reward, terminated, truncated, info["status"]) == (0, True, False, "failed")

        with pytest.raises(tausim.ServerError) as refusal:
            made.reset(options={"task_id": "no such task"})
        assert refusal.value.status == 400
