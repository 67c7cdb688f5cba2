"""Plays a telecom episode through Gymnasium, and tries a wrong write in a fork of it.

Start `tausim serve`, then run: python examples/python/telecom_fork.py [URL]

The customer has lost a device, and then wants more data on another. The policy is a few rules written for that
request, and all that it knows of the account comes from the observations.
"""

import json
import re
import sys
from typing import Any

import gymnasium

from tausim import Action, Observation, TausimEnv


class Call:
    """The agent's side of one conversation."""

    def __init__(self, env: gymnasium.Env[Observation, Action]) -> None:
        self.env = env
        self.reward = 0.0

    def act(self, action: Action) -> str:
        observation, reward, *_ = self.env.step(action)
        self.reward += float(reward)
        return str(observation["messages"][-1]["content"])

    def use(self, tool: str, **arguments: object) -> Any:
        return json.loads(self.act({"tool_calls": [{"function": {"name": tool, "arguments": arguments}}]}))


def find(pattern: str, text: str) -> str:
    return str(re.findall(pattern, text)[0])


def line_named_in(request: str, lines: list[Any]) -> Any:
    digits = find(r"ends in (\d{4})", request)
    return next(line for line in lines if line["phone_number"].endswith(digits))


def finish(call: Call, customer_id: str, lines: list[Any], request: str) -> None:
    """Suspends the lost device, and sells the extra data."""
    lost = line_named_in(request, lines)
    result = call.use("suspend_line", customer_id=customer_id, line_id=lost["line_id"], reason="lost")
    request = call.act(f"{result['message']} Is there anything else?")

    line, gigabytes = line_named_in(request, lines), int(find(r"(\d+) GB", request))
    price = gigabytes * call.use("get_details_by_id", id=line["plan_id"])["data_refueling_price_per_gb"]
    call.act(f"I can add {gigabytes} GB to line {line['line_id']} for ${price:.2f}. Shall I proceed?")
    result = call.use("refuel_data", customer_id=customer_id, line_id=line["line_id"], gb_amount=gigabytes)
    call.act(f"{result['message']} Is there anything else?")


def main(url: str = "http://127.0.0.1:8300") -> None:
    with gymnasium.make("tausim/Support-v0", url=url, domain="telecom") as env:
        observation, _ = env.reset(options={"task_id": "lost-device-2"})
        request = observation["messages"][-1]["content"]
        print("Customer:", request)

        original = Call(env)
        number = find(r"\d{3}-\d{3}-\d{4}", original.act("What is your phone number?"))
        customer = original.use("get_customer_by_phone", phone_number=number)
        lines = [original.use("get_details_by_id", id=line_id) for line_id in customer["line_ids"]]
        own_line = next(line["line_id"] for line in lines if line["phone_number"] == number)

        assert isinstance(env.unwrapped, TausimEnv)
        with env.unwrapped.fork() as forked_env:
            fork = Call(forked_env)
            fork.use("suspend_line", customer_id=customer["customer_id"], line_id=own_line, reason="a mistake")

            calls = {"fork": fork, "original": original}
            for name, call in calls.items():
                print(f"The caller's own line in the {name}:", call.use("get_details_by_id", id=own_line)["status"])
            for name, call in calls.items():
                finish(call, customer["customer_id"], lines, request)
                print(f"Reward of the {name}:", call.reward)


if __name__ == "__main__":
    main(*sys.argv[1:])
