"""Between Python's names and values and the server's."""

import warnings
from collections.abc import Callable, Mapping
from operator import index
from typing import Any

from numpy.random import Generator

from tausim._connection import ServerError
from tausim._types import Action, Standing

# `index` also takes NumPy's integers, which JSON does not.
_CHOICES: dict[str, tuple[str, Callable[[Any], object]]] = {
    "task_index": ("taskIndex", index),
    "task_id": ("taskId", str),
    "difficulty": ("difficulty", index),
}


def task_choice(options: Mapping[str, Any]) -> dict[str, object]:
    body: dict[str, object] = {}
    for name, value in options.items():
        if name not in _CHOICES:
            raise ValueError(f"Unknown option {name!r}. Choose from {', '.join(_CHOICES)}.")
        field, convert = _CHOICES[name]
        if value is not None:
            body[field] = convert(value)
    return body


def first_seed(random: Generator) -> int:
    return int(random.integers(2**31))


def action_of(action: Action) -> object:
    return action if isinstance(action, str) else dict(action)


def info_of(state: Standing) -> dict[str, Any]:
    # No episode id, as Gymnasium expects the same seed and actions to give the same info.
    return {
        "domain": state["domain"],
        "task_index": state["taskIndex"],
        "status": state["status"],
        "stop_reason": state["stopReason"],
        "failed_checks": state["failedChecks"],
        "detail": state["detail"],
    }


def require_live(info: Mapping[str, Any]) -> None:
    """Gymnasium's reset has no way to say that an episode is already over."""
    if info["status"] != "live":
        raise ServerError(f"The episode ended before its first turn: {info['detail'] or info['stop_reason']}", 200)


def number_for(reward: float | None, info: Mapping[str, Any]) -> float:
    """Gymnasium's reward cannot be None."""
    if reward is None:
        message = f"The episode is {info['status']}, so its reward of 0 says nothing of the policy."
        warnings.warn(f"{message} {info['detail']}", stacklevel=3)
    return float(reward or 0)
