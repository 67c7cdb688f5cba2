"""A dict that knows which of its rows have been handed out, since no other can have changed."""

from collections.abc import Callable
from typing import Any


class Table(dict[Any, Any]):
    # None stands for all of them.
    touched: set[Any] | None = None


def noting(method: Callable[..., Any], takes_key: bool) -> Callable[..., Any]:
    def noted(table: Table, *arguments: Any, **named: Any) -> Any:
        if not takes_key:
            table.touched = None
        elif table.touched is not None:
            table.touched.add(arguments[0])
        return method(table, *arguments, **named)

    return noted


for name in ("__getitem__", "__setitem__", "__delitem__", "get", "pop", "setdefault"):
    setattr(Table, name, noting(getattr(dict, name), takes_key=True))
# With an `__iter__` of its own, even `dict(table)` has to ask for the rows.
for name in ("__iter__", "values", "items", "copy", "update", "clear", "popitem", "__or__", "__ror__", "__ior__"):
    setattr(Table, name, noting(getattr(dict, name), takes_key=False))
