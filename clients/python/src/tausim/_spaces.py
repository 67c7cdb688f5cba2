"""Gymnasium's own `Text` and `Dict` spaces need a fixed alphabet and fixed keys, and a conversation has neither."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any, TypeVar

from gymnasium import Space

from tausim._types import Action, Observation

T = TypeVar("T")


class _ChatSpace(Space[T]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def _random_text(self) -> str:
        return "".join(self.np_random.choice(list(ascii_lowercase), size=12))

    # A vector environment requires its members' spaces to be equal.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class ActionSpace(_ChatSpace[Action]):
    """Text, or an assistant message. A sample is random letters."""

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        return self._random_text()

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) or (isinstance(x, Mapping) and ("content" in x or "tool_calls" in x))


class ObservationSpace(_ChatSpace[Observation]):
    """Lists of messages and of tools."""

    def sample(self, mask: Any = None, probability: Any = None) -> Observation:
        return {"messages": [{"role": "user", "content": self._random_text()}], "tools": []}

    def contains(self, x: Any) -> bool:
        return (
            isinstance(x, Mapping)
            and set(x) == {"messages", "tools"}
            and all(isinstance(part, list) and all(isinstance(item, Mapping) for item in part) for part in x.values())
        )
