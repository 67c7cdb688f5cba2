from collections.abc import Callable
from typing import Any

import gymnasium
import pytest
import urllib3
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from urllib3.connection import HTTPConnection

from tausim import ServerError, TausimEnv

LOOK_UP = {"tool_calls": [{"function": {"name": "get_details_by_id", "arguments": {"id": "L1"}}}]}


@pytest.mark.parametrize("domain", ["airline", "retail", "telecom"])
def test_passes_the_checker_without_a_warning(url: str, domain: str) -> None:
    with gymnasium.make("tausim/Support-v0", url=url, domain=domain) as env:
        check_env(env.unwrapped)


def test_passes_the_checker_in_the_users_seat(serve: Callable[..., str]) -> None:
    with gymnasium.make("tausim/Support-v0", url=serve("--domain", "retail", "--seat", "user")) as env:
        check_env(env.unwrapped)


def test_a_seed_fixes_the_order_of_tasks(url: str) -> None:
    with TausimEnv(url, "retail") as env:
        first, again = ([env.reset(seed=seed)[1]["task_index"] for seed in (5, None, None, None)] for _ in range(2))
    assert first == again
    assert len(set(first)) > 1


def test_chooses_any_served_task(url: str) -> None:
    env = TausimEnv(url, "retail")
    with env:
        last = env.task_count - 1
        assert env.reset(options={"task_index": last})[1]["task_index"] == last
        with pytest.raises(ServerError, match=f"from 0 to {last}") as refusal:
            env.reset(options={"task_index": last + 1})
        assert refusal.value.status == 400
        with pytest.raises(ResetNeeded):
            env.step("Hello.")
        with pytest.raises(ValueError, match="task_index"):
            env.reset(options={"task": 0})


def test_runs_in_a_vector_environment(url: str) -> None:
    envs = gymnasium.make_vec("tausim/Support-v0", num_envs=2, vectorization_mode="sync", url=url, domain="telecom")
    envs.reset(seed=1)
    observations, _, terminated, _, infos = envs.step((LOOK_UP, ""))
    envs.close()
    assert observations[0]["messages"][-1]["role"] == "tool"
    assert list(terminated) == [False, True]
    assert list(infos["status"]) == ["live", "failed"]


def test_truncates_at_a_cap_and_frees_episodes_behind_a_token(
    serve: Callable[..., str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("TAUSIM_SERVE_TOKEN", "right")
    with TausimEnv(serve("--domain", "telecom", "--max-steps", "3", "--max-episodes", "1")) as env:
        env.reset()
        env.reset()
        _, reward, terminated, truncated, info = env.step(LOOK_UP)
        assert (reward, terminated, truncated, info["stop_reason"]) == (0, False, True, "backstop")
        monkeypatch.setenv("TAUSIM_SERVE_TOKEN", "wrong")
        with pytest.raises(ServerError, match="token is missing or wrong"):
            env.reset()


def test_warns_of_an_episode_without_a_verdict(serve: Callable[..., str]) -> None:
    with TausimEnv(serve("--domain", "retail", "--seat", "user")) as env:
        env.reset()
        with pytest.warns(UserWarning, match="says nothing of the policy"):
            _, reward, terminated, _, info = env.step("")
    assert (reward, terminated, info["status"]) == (0, True, "lost")


def test_a_step_whose_answer_is_dropped_is_applied_once(url: str, monkeypatch: pytest.MonkeyPatch) -> None:
    def drop_once(connection: HTTPConnection) -> Any:
        monkeypatch.undo()
        assert connection.getresponse().status == 200
        raise ConnectionResetError

    with TausimEnv(url, "telecom") as env:
        env.reset(seed=1)
        monkeypatch.setattr(HTTPConnection, "getresponse", drop_once)
        observation, *_ = env.step(LOOK_UP)
    assert HTTPConnection.getresponse is not drop_once
    assert [message["role"] for message in observation["messages"]].count("tool") == 1


def test_closing_frees_the_episode(url: str) -> None:
    env = TausimEnv(url)
    env.reset()
    address = f"{url}/episodes/{env.episode_id}"
    with urllib3.PoolManager() as pool:
        assert pool.request("GET", address).status == 200
        env.close()
        assert pool.request("GET", address).status == 404


def test_explains_a_bad_url_or_token(url: str, monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(ValueError, match="as `tausim serve` prints it"):
        TausimEnv("localhost:8300")
    monkeypatch.setenv("TAUSIM_SERVE_TOKEN", "secret\n")
    with pytest.raises(ValueError, match="TAUSIM_SERVE_TOKEN") as refusal:
        TausimEnv(url).reset()
    assert "secret" not in str(refusal.value)


def test_renders_the_conversation(url: str, capsys: pytest.CaptureFixture[str]) -> None:
    texts: list[Any] = []
    for mode in ("ansi", "human"):
        with gymnasium.make("tausim/Support-v0", url=url, domain="telecom", render_mode=mode) as env:
            env.reset(seed=1)
            env.step("Hello.\x1b[2J")
            env.step(LOOK_UP)
            texts.append(env.render())
    assert texts == [capsys.readouterr().out, None]
    assert "assistant: Hello.\\x1b[2J\nuser: " in texts[0]
    assert 'assistant: get_details_by_id({"id":"L1"})\ntool: ' in texts[0]
    with pytest.raises(ValueError, match="ansi, human"):
        TausimEnv(url, render_mode="rgb_array")
