"""A stateless command agent. Rules stand in for a model: it collects overdue bills, and can do nothing else.

tausim run --domain telecom --task-ids overdue-bill-1 --agent "cmd:python3 examples/agents/command.py"
"""

import json
import re
import sys
from collections.abc import Generator

Reply = dict[str, object]


def say(text: str) -> Reply:
    return {"content": text}


def call(name: str, **arguments: str) -> Reply:
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


def collect_bills() -> Generator[Reply, str, str]:
    """Each yield is a reply, and is answered with the customer's words or the tool's result."""
    phone = re.search(r"\d{3}-\d{3}-\d{4}", (yield say("What is your phone number?")))
    customer = yield call("get_customer_by_phone", phone_number=phone[0] if phone else "")
    if customer.startswith("Error"):
        return "I cannot find your account."
    customer_id = json.loads(customer)["customer_id"]
    for bill in json.loads((yield call("get_bills_for_customer", customer_id=customer_id))):
        if bill["status"] != "Overdue":
            continue
        bill_id, amount = bill["bill_id"], bill["total_due"]
        yield call("send_payment_request", customer_id=customer_id, bill_id=bill_id)
        yield say(f"Bill {bill_id} comes to ${amount:.2f}. Please accept the payment request on your phone.")
        if json.loads((yield call("get_details_by_id", id=bill_id)))["status"] != "Paid":
            return f"Bill {bill_id} is still unpaid."
    return "No bill is overdue now."


def conversation() -> Generator[Reply, str, None]:
    outcome = yield from collect_bills()
    yield say(f"{outcome} Is there anything else?")
    while True:
        yield say("I cannot help with that. Is there anything else?")


def respond(messages: list[dict[str, str]]) -> Reply:
    """Takes the rules through the history, to find where they stand."""
    heard = [message["content"] for message in messages if message["role"] in ("user", "tool")]
    rules = conversation()
    reply = next(rules)
    for answer in heard[1:]:
        reply = rules.send(answer)
    return reply


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "turn":
            print(json.dumps(respond(request["messages"])), flush=True)
