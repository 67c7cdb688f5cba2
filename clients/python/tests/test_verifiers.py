"""The adapter under the real `verifiers`. The model is a stand-in that replays the reference agent."""

import asyncio
import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

import tausim
from tausim import Message

vf = pytest.importorskip("verifiers.v1")
load_environment = pytest.importorskip("tausim_verifiers").load_environment

BIN = Path(__file__).parents[3] / "dist/src/cli/bin.js"
Serve = Callable[..., str]
# Gives a message, or an HTTP status with the text of an error.
Policy = Callable[[list[Message]], Message | tuple[int, str]]


class StandIn(ThreadingHTTPServer):
    policy: Policy
    requests: list[dict[str, Any]]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def context(self) -> Any:
        return vf.ModelContext("stand-in", vf.EvalClientConfig(base_url=self.url, api_key_var="TAUSIM_TEST_NO_KEY"))


class Completions(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        reply = self.server.policy(request["messages"])
        status, answer = 200, dict[str, Any](id="c", object="chat.completion", created=0, model="stand-in")
        if isinstance(reply, tuple):
            status, answer = reply[0], {"error": {"message": reply[1]}}
        else:
            answer["choices"] = [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **reply}}]
        # A cancelled rollout has hung up.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_: Any) -> None:
        pass


@pytest.fixture(scope="module")
def reference(tmp_path_factory: pytest.TempPathFactory) -> Policy:
    """Says what the reference agent said at the same point of the first two training tasks."""
    run = tmp_path_factory.mktemp("reference") / "run.sqlite"
    tasks = ["--domain", "retail", "--task-split-name", "train", "--num-tasks", "2"]
    subprocess.run(["node", BIN, "run", *tasks, "--save-to", run], check=True, capture_output=True)
    lines = subprocess.check_output(["node", BIN, "export", run, "--format", "chat", "--out", "-"]).splitlines()
    by_opening = {row["messages"][2]["content"]: row["messages"] for row in map(json.loads, lines)}
    return lambda messages: by_opening[messages[2]["content"]][len(messages)]


@pytest.fixture
def model(reference: Policy) -> Iterator[StandIn]:
    with StandIn(("127.0.0.1", 0), Completions) as server:
        server.policy, server.requests = reference, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def one_at_a_time(serve: Serve) -> str:
    """A server that refuses a new episode until the last one is released."""
    return serve("--domain", "retail", "--task-split-name", "train", "--max-episodes", "1", "--no-save")


def play(env: Any, model: StandIn, tasks: int = 1, group: int = 1) -> list[Any]:
    async def traces() -> list[Any]:
        slots = [slot for task in env.taskset.take(tasks) for slot in env.slots(task, group)]
        async with env.serving():
            episodes = await asyncio.gather(*(env.run_slot(slot, model.context) for slot in slots))
            if url := env.taskset.config.url:
                await expect_room(url)
        assert [episode.errors for episode in episodes] == [[]] * len(slots)
        return [trace for episode in episodes for trace in episode.traces]

    return asyncio.run(traces())


async def expect_room(url: str) -> None:
    async with tausim.AsyncClient(url) as client:
        await client.reset()


def calling(*calls: tuple[str, str, str]) -> Message:
    return {
        "tool_calls": [{"id": id, "type": "function", "function": {"name": n, "arguments": a}} for id, n, a in calls]
    }


def test_groups_of_rollouts_get_the_verdict_and_stay_one_sample(model: StandIn, tmp_path: Path) -> None:
    run = tmp_path / "run.sqlite"
    traces = play(load_environment(domain="retail", options={"save_to": str(run)}), model, tasks=2, group=3)

    assert [(trace.ok, trace.reward, trace.stop_condition) for trace in traces] == [(True, 1, "tausim_goal_met")] * 6
    assert [trace.task.data.name for trace in traces] == ["retail/train/0"] * 3 + ["retail/train/1"] * 3
    assert len({trace.task.key for trace in traces}) == 2
    assert {trace.num_branches for trace in traces} == {1}
    assert traces[0].metrics == {"passed": 1, "paused": 0, "cut_short": 0, "failed_checks": 0}
    assert "get_order_details" in [tool.name for tool in traces[0].tools]
    saved = subprocess.check_output(["node", BIN, "export", run, "--format", "jsonl", "--out", "-"]).splitlines()
    assert {json.loads(line)["id"] for line in saved} == {trace.info["tausim"]["episode"] for trace in traces}


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_taskset_has_the_tasks_of_its_split(split: str) -> None:
    listed = subprocess.check_output(["node", BIN, "list", "-d", "airline", "--task-split-name", split, "--json"])
    tasks = list(load_environment(domain="airline", split=split).taskset)
    assert [task.data.task_index for task in tasks] == list(range(len(json.loads(listed))))


def test_fresh_tasks_never_end(model: StandIn) -> None:
    model.policy = lambda _: {"content": ""}
    env = load_environment(fresh=True, difficulty=2, options={"dataset": "hard"})
    assert not env.taskset.bounded
    traces = play(env, model, tasks=2, group=2)
    assert [trace.ok for trace in traces] == [True] * 4
    assert len({json.dumps(request["messages"]) for request in model.requests}) == 2


@pytest.mark.parametrize("reward", ["verdict", "progress"])
def test_a_near_miss_earns_something_only_by_progress(model: StandIn, reference: Policy, reward: str) -> None:
    def falls_silent_after_a_write(messages: list[Message]) -> Message | tuple[int, str]:
        names = [call["function"]["name"] for message in messages for call in message.get("tool_calls") or []]
        return reference(messages) if all(name.startswith(("find", "get")) for name in names) else {"content": ""}

    model.policy = falls_silent_after_a_write
    [trace] = play(load_environment(reward=reward), model)
    assert (trace.ok, trace.metrics["passed"]) == (True, 0)
    assert 0 < trace.reward < 1 if reward == "progress" else trace.reward == 0


def test_malformed_calls_come_back_as_tool_errors(model: StandIn, one_at_a_time: str) -> None:
    broken = calling(("a", "get_order_details", '{"order_id": '), ("a", "no_such_tool", "{}"), ("b", "calculate", "[]"))
    nameless = calling(("c", "", "{}"))
    model.policy = lambda messages: broken if len(messages) == 3 else nameless
    [trace] = play(load_environment(url=one_at_a_time), model)

    sent, *results = model.requests[1]["messages"][3:]
    assert sent["tool_calls"] == broken["tool_calls"]
    assert [(each["tool_call_id"], each["content"][:5]) for each in results] == [(id, "Error") for id in "aab"]
    # A call with no name ends the episode, as the policy's failure.
    assert (trace.ok, trace.reward, trace.num_branches, trace.stop_condition) == (True, 0, 1, "tausim_error")


def test_a_system_prompt_goes_before_the_policy(model: StandIn, one_at_a_time: str, tmp_path: Path) -> None:
    (tmp_path / "prompt.txt").write_text("Be brief.")
    [trace] = play(load_environment(url=one_at_a_time, system_prompt=tmp_path / "prompt.txt"), model)
    assert model.requests[0]["messages"][0]["content"].startswith("Be brief.\n\n<instructions>")
    assert trace.reward == 1


def test_a_limit_of_verifiers_scores_zero_and_releases_the_episode(model: StandIn, one_at_a_time: str) -> None:
    [trace] = play(load_environment(url=one_at_a_time, agent={"max_turns": 2}), model)
    assert (trace.ok, trace.reward, trace.stop_condition, trace.metrics["cut_short"]) == (True, 0, "max_turns", 1)
    assert len(model.requests) == 2


def test_a_full_context_is_the_policys_failure_but_an_outage_is_not(model: StandIn, one_at_a_time: str) -> None:
    model.policy = lambda _: (400, "This model's maximum context length is 8 tokens.")
    [trace] = play(load_environment(url=one_at_a_time), model)
    assert (trace.ok, trace.reward, trace.stop_condition) == (True, 0, "context_length")

    model.policy = lambda _: (403, "Out of credit.")
    [trace] = play(load_environment(url=one_at_a_time), model)
    assert (trace.ok, trace.rewards, trace.last_error.type) == (False, {}, "ProviderError")


def test_an_episode_without_a_verdict_is_an_error(model: StandIn) -> None:
    # The stand-in also plays the customer, who falls silent after the agent's question.
    said = iter([{"content": "I need help."}, {"content": "With what?"}])
    model.policy = lambda _: next(said, {"content": ""})
    customer = {"user_llm": "stand-in", "user_base_url": model.url, "user_guard": False}
    [trace] = play(load_environment(options=customer), model)
    assert (trace.ok, trace.rewards) == (False, {})
    assert "The episode is lost, so it has no reward" in trace.last_error.message


def test_a_cancelled_rollout_releases_its_episode(model: StandIn, one_at_a_time: str) -> None:
    asked, answer = threading.Event(), threading.Event()

    def stalls(_: list[Message]) -> Message:
        asked.set()
        answer.wait()
        return {"content": "Too late."}

    async def cancel(env: Any) -> None:
        async with env.serving():
            rollout = asyncio.create_task(env.run_episode(next(iter(env.taskset)), model.context))
            await asyncio.to_thread(asked.wait, 60)
            with pytest.raises(tausim.ServerError) as full:
                await expect_room(one_at_a_time)
            assert full.value.status == 429
            rollout.cancel()
            await asyncio.wait([rollout])
            await expect_room(one_at_a_time)

    model.policy = stalls
    try:
        asyncio.run(cancel(load_environment(url=one_at_a_time)))
    finally:
        answer.set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"url": "http://127.0.0.1:1", "split": "test"}, "the server's own flags decide"),
        ({"difficulty": 3}, "Add `fresh`"),
        ({"options": {"task_split_name": "test"}}, "cannot hold task_split_name"),
        ({"agent": {"harness": {"id": "null"}}}, "Leave out --env.agent.harness"),
    ],
)
def test_options_that_would_mislead_are_refused(options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        load_environment(**options)


def test_vf_eval_finds_the_taskset_by_its_id(model: StandIn, tmp_path: Path) -> None:
    client = ["--client.base-url", model.url, "--client.api-key-var", "TAUSIM_TEST_NO_KEY", "-m", "stand-in"]
    tasks = ["tausim-verifiers", "--env.taskset.domain", "retail", "--env.taskset.split", "train", "-n", "2", "-r", "2"]
    vf_eval = Path(sys.executable).with_name("vf-eval")
    subprocess.run(
        [vf_eval, *tasks, *client, "--no-push", "--no-rich", "-o", tmp_path], check=True, capture_output=True
    )
    episodes = [json.loads(line) for line in next(tmp_path.glob("*/traces.jsonl")).read_text().splitlines()]
    assert [episode["traces"][0]["rewards"]["tausim"]["score"] for episode in episodes] == [1] * 4
