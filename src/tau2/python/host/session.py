"""The requests that tausim can make of a forked process, which holds one task's environment at a time."""

import json
import random
import tempfile
from typing import Any

import wording
from installation import Installation, task_from
from rows import Watched
from tau2.data_model.message import ToolCall
from tau2.data_model.tasks import EvaluationCriteria, RewardType

REQUESTORS = {"agent": "assistant", "user": "user"}


class Session:
    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.folder = tempfile.gettempdir()

    def begin(self, task: str | None) -> None:
        self.task = task_from(task)
        self.criteria = self.task.evaluation_criteria or EvaluationCriteria()
        self.watched: Watched = self.installation.lend(self.task)
        # The calls to make again if a search needs the whole environment. None once it is whole.
        self.made: list[tuple[str, str, str]] | None = [] if self.installation.variant else None

    def call(self, access: str, name: str, arguments: str) -> dict[str, Any]:
        if self.made is not None and not self.watched.environment._has_tool(name):
            made, self.made = self.made, None
            # τ²-bench never removes a sandbox's folder. This one goes when the next takes its place.
            self.scratch = tempfile.TemporaryDirectory(dir=self.folder)
            tempfile.tempdir = self.scratch.name
            self.watched = Watched(self.installation.with_searches(self.task))
            for earlier in made:
                self.run(*earlier)
            self.watched.changes()
        if self.made is not None:
            self.made.append((access, name, arguments))
        content, error = self.run(access, name, arguments)
        return {"content": content, "error": error, "rows": self.watched.changes()}

    def run(self, access: str, name: str, text: str) -> tuple[str, bool]:
        environment, arguments = self.watched.environment, json.loads(text)
        is_users = environment.user_tools is not None and environment.user_tools.has_tool(name)
        requestor = REQUESTORS.get(access, "user" if is_users else "assistant")
        if access == "solution":
            steps = (step for step in self.criteria.actions or [] if (step.name, step.arguments) == (name, arguments))
            requestor = next((step.requestor for step in steps), requestor)
        # The state that τ²-bench compares with is made without keeping the two databases in step.
        if access == "solution" and RewardType.DB in self.criteria.reward_basis:
            try:
                return environment.to_json_str(environment.make_tool_call(name, requestor, **arguments)), False
            except Exception as error:
                return f"Error: {error}", True
        response = environment.get_response(ToolCall(name=name, arguments=arguments, requestor=requestor))
        return response.content, response.error

    def holds(self, name: str, arguments: dict[str, Any]) -> bool:
        for assertion in self.criteria.env_assertions or []:
            if (assertion.func_name, assertion.arguments) == (name, arguments):
                is_met = self.watched.environment.run_env_assertion(assertion, raise_assertion_error=False)
                return bool(is_met == assertion.assert_value)
        raise LookupError(f"task {self.task.id} has no assertion {name} with these arguments")

    def seed(self, run: int, trial: int) -> int:
        draws = random.Random(run)
        return [draws.randint(0, 1_000_000) for _ in range(trial + 1)][-1]

    def describe(self) -> Any:
        return wording.describe(self.installation)

    def published(self) -> Any:
        return wording.published(self.installation)

    def briefs(self, texts: list[str], policy: str) -> Any:
        return wording.briefs(self.installation, texts, policy)

    def judge(self, messages: list[dict[str, Any]], statements: list[str], reply: str) -> Any:
        return wording.judge(messages, statements, reply)
