"""Tells which rows of an environment's databases a call has changed, without dumping all of them."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, TypeAdapter
from table import Table
from watch import Watch

ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)


def fields_of(model: Any) -> dict[str, Any]:
    declared = type(model).model_fields
    return {name: value for name, value in model if not getattr(declared.get(name), "exclude", False)}


def places_in(environment: Any) -> Iterator[tuple[str, Any, str]]:
    """The name of each table of the agent's database and of the user's, with the model and field that hold it."""
    agents, users = (getattr(kit, "db", None) for kit in (environment.tools, environment.user_tools))
    for prefix, database in (("", agents), ("user.", None if users is agents else users)):
        for name, value in fields_of(database).items() if database else ():
            # A model may only wrap a table, to keep notes beside its rows.
            if isinstance(value, BaseModel) and isinstance(getattr(value, "data", None), dict):
                for field in fields_of(value):
                    yield prefix + name + ("" if field == "data" else f".{field}"), value, field
            else:
                yield prefix + name, database, name


def rows_of(table: Any) -> dict[Any, Any]:
    if isinstance(table, BaseModel):
        return fields_of(table)
    if isinstance(table, list):
        return dict(enumerate(table))
    # Past a `Table`'s own methods, so that it notes nothing.
    return dict(dict.items(table)) if isinstance(table, dict) else {"": table}


class Row(Watch):
    """While its objects stay in their places, so does its text."""

    def __init__(self, row: Any) -> None:
        super().__init__(row)
        self.text = json.dumps(ANYTHING.dump_python(row, warnings=False), default=str)


def plain(text: str) -> Any:
    return json.loads(text, parse_constant=str)


def spelt(text: str) -> Any:
    """With the numbers that JavaScript would take for others as text, since τ²-bench tells 2.0 from 2."""
    return json.loads(
        text,
        parse_constant=str,
        parse_float=lambda number: number if float(number).is_integer() else float(number),
        parse_int=lambda number: number if len(number) > 15 else int(number),
    )


def change_at(table: str, key: Any, before: str, after: str) -> dict[str, Any]:
    sides = {"before": plain(before), "after": plain(after)}
    exact = {"before": spelt(before), "after": spelt(after)}
    return {"table": table, "key": str(key), **sides, **({} if exact == sides else {"spelt": exact})}


class Watched:
    """An environment that tells which rows have changed."""

    def __init__(self, environment: Any) -> None:
        self.environment = environment
        self.first = {
            name: {key: Row(row) for key, row in rows_of(getattr(model, field)).items()}
            for name, model, field in places_in(environment)
        }
        self.noting: dict[str, Table] = {}
        # The rows that are no longer the first, by table and key. None where there is none.
        self.later: dict[tuple[str, Any], Row | None] = {}

    def changes(self) -> list[dict[str, Any]]:
        """What has changed since the last time that this was asked."""
        changes = []
        for name, model, field in places_in(self.environment):
            table, first = getattr(model, field), self.first.get(name, {})
            if isinstance(table, Table) and self.noting.get(name) is table and table.touched is not None:
                keys = sorted(table.touched, key=str)
                rows = {key: dict.__getitem__(table, key) for key in keys if key in table}
            else:
                rows = rows_of(table)
                keys = list({**first, **rows, **{key: None for other, key in self.later if other == name}})
            for key in keys:
                was = self.later.get((name, key), first.get(key))
                if was and key in rows and was.root is rows[key] and was.is_still():
                    continue
                now = self.later[name, key] = Row(rows[key]) if key in rows else None
                before, after = (row.text if row else "null" for row in (was, now))
                if before != after:
                    changes.append(change_at(name, key, before, after))
        return changes


class Reusable(Watched):
    """It can also go back to how it was built, with whatever its tools keep outside the databases."""

    def __init__(self, environment: Any) -> None:
        super().__init__(environment)
        self.note_tables()
        self.rest = Watch(environment, set(map(id, self.noting.values())))
        rows = [row for table in self.first.values() for row in table.values()]
        self.can_undo = all(watch.is_whole for watch in (self.rest, *rows))
        self.size = sum(len(row.text) for row in rows)

    def note_tables(self) -> None:
        """Only if the one way to each row is through its table. Otherwise every row is looked at after every call."""
        places = [place for place in places_in(self.environment) if type(getattr(*place[1:])) is dict]
        rest = Watch(self.environment, {id(getattr(model, field)) for _, model, field in places})
        rows = (row for name, _, _ in places for row in self.first[name].values())
        ways = rest.reached + [id(part) for watch in (rest, *rows) for part in watch.parts]
        if len(set(ways)) == len(ways):
            for name, model, field in places:
                table = self.noting[name] = vars(model)[field] = Table(getattr(model, field))
                table.touched = set()

    def tables(self) -> dict[str, dict[str, Any]]:
        return {name: {str(key): plain(row.text) for key, row in rows.items()} for name, rows in self.first.items()}

    def undo(self) -> None:
        self.rest.undo()
        for name, table in self.noting.items():
            first, touched = self.first[name], table.touched
            for key in first if touched is None else touched & first.keys():
                first[key].undo()
            if touched != set():
                table.clear()
                table.update((key, row.root) for key, row in first.items())
            table.touched = set()
        self.later = {}
