"""Notices changes to a web of objects, and undoes them in place. Both cost far less than copying it would."""

import gc
from collections.abc import Container
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from operator import is_
from pathlib import PurePath
from types import ModuleType
from typing import Any

from pydantic import BaseModel

CONSTANTS = (str, int, float, type(None), bytes, Enum, date, time, timedelta, Decimal, PurePath, ModuleType)


def is_plain(instance: Any) -> bool:
    """Whether all of its state is in its attributes, as it is unless a class in C makes it."""
    return hasattr(instance, "__dict__") and instance.__new__ is object.__new__


class Watch:
    """Remembers which very objects each dict, list and set under `root` holds, short of those whose id is `beyond`."""

    def __init__(self, root: Any, beyond: Container[int] = ()) -> None:
        self.root = root
        # False if something in it, such as a connection or a generator of random numbers, hides its state.
        self.is_whole = True
        self.containers: list[Any] = []
        self.instances: list[Any] = []
        self.reached: list[int] = []
        waiting, seen = [root], set()
        for part in waiting:
            if isinstance(part, CONSTANTS) or callable(part) or id(part) in seen:
                continue
            if id(part) in beyond:
                self.reached.append(id(part))
                continue
            seen.add(id(part))
            if isinstance(part, (dict, list, set)):
                self.containers.append(part)
                waiting += part.values() if isinstance(part, dict) else part
            elif isinstance(part, (tuple, frozenset)):
                waiting += part
            elif isinstance(part, BaseModel):
                self.instances.append(part)
                waiting += (vars(part), part.__pydantic_extra__, part.__pydantic_private__)
            elif is_plain(part):
                self.instances.append(part)
                waiting.append(vars(part))
            else:
                self.is_whole = False
        self.fields = list(map(vars, self.instances))
        self.parts = (*self.containers, *self.instances)
        self.held = gc.get_referents(*self.parts)
        self.copies = [part.copy() for part in self.containers]

    def is_still(self) -> bool:
        # Identity tells 2.0 from 2. Equality then sees the keys, and an item that has moved to the next list.
        return (
            self.is_whole and all(map(is_, gc.get_referents(*self.parts), self.held)) and self.containers == self.copies
        )

    def undo(self) -> None:
        if self.is_still():
            return
        for instance, fields in zip(self.instances, self.fields, strict=True):
            object.__setattr__(instance, "__dict__", fields)
        for container, copy in zip(self.containers, self.copies, strict=True):
            container.clear()
            (container.extend if isinstance(container, list) else container.update)(copy)
