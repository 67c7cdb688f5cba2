from collections.abc import Iterable, Mapping
from typing import Any

from tausim._types import Message


def checked_render_mode(mode: str | None, metadata: Mapping[str, Any]) -> str | None:
    if mode is not None and mode not in metadata["render_modes"]:
        raise ValueError(f"Unknown render_mode {mode!r}. Choose from {', '.join(metadata['render_modes'])}.")
    return mode


def transcript(messages: Iterable[Message]) -> str:
    """The conversation as text, without the system prompt."""
    lines = []
    for message in messages:
        role = message["role"]
        if role != "system" and message["content"]:
            lines.append(f"{role}: {message['content']}\n")
        for call in message.get("tool_calls") or []:
            lines.append(f"{role}: {call['function']['name']}({call['function']['arguments']})\n")
    # A model's text must not steer the terminal.
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in "".join(lines))
