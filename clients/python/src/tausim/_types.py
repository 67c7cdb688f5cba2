"""The shapes that /openapi.json describes."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypedDict

Message: TypeAlias = dict[str, Any]
"""A Chat Completions message."""

Action: TypeAlias = str | Mapping[str, Any]
"""Text for the other party, or an assistant message with `content` or `tool_calls`."""


class Observation(TypedDict):
    """The whole conversation so far, ready for a Chat Completions request."""

    messages: list[Message]
    tools: list[dict[str, Any]]


class Standing(TypedDict):
    id: str
    domain: str
    taskIndex: int
    step: int
    reward: float | None
    terminated: bool
    truncated: bool
    status: str
    stopReason: str | None
    failedChecks: list[str]
    detail: str | None


class State(Standing):
    observation: Observation


class Update(Standing):
    added: dict[str, Any]
