"""Finds Node and the tausim package. Nothing is ever downloaded."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tausim._connection import ServerError

_OLDEST_NODE = (20, 19)
_GET_NODE = "Install Node {}.{} or later, and put it on PATH.".format(*_OLDEST_NODE)
_BIN = "dist/src/cli/bin.js"


def find_node() -> str:
    node = shutil.which("node")
    if node is None:
        raise ServerError(f"tausim's server needs Node, and there is no `node` on PATH. {_GET_NODE}")
    printed = subprocess.run([node, "--version"], capture_output=True, text=True, check=False)
    version = re.match(r"v(\d+)\.(\d+)\S*", printed.stdout)
    if version is None:
        raise ServerError(f"{node} does not run as Node does. {_GET_NODE}\n{printed.stderr}".strip())
    if (int(version[1]), int(version[2])) < _OLDEST_NODE:
        raise ServerError(f"{node} is Node {version[0]}, which is too old for tausim. {_GET_NODE}")
    return node


def _is_tausim(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / "package.json").read_bytes())["name"] == "tausim")
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _around(start: Path) -> Iterator[Path]:
    for folder in (start, *start.parents):
        yield folder
        yield folder / "node_modules/tausim"


def _usual_places() -> Iterator[Path]:
    yield from _around(Path.cwd())
    if command := shutil.which("tausim"):
        yield from _around(Path(command).resolve())
    # pip notes the clone that it installed this client from.
    with suppress(metadata.PackageNotFoundError):
        source = urlsplit(
            json.loads(metadata.distribution("tausim").read_text("direct_url.json") or "{}").get("url", "")
        )
        if source.scheme == "file":
            yield from Path(url2pathname(source.path)).parents


def find_tausim(home: str | PathLike[str] | None) -> Path:
    """The command line's script."""
    places = _usual_places() if home is None else [Path(home).resolve(), Path(home, "node_modules/tausim").resolve()]
    package = next(filter(_is_tausim, places), None)
    if package is None:
        where = f"in {home}" if home is not None else "in this folder or above it, nor on PATH"
        raise ServerError(
            f"The tausim package for Node is not {where}. Install it with npm as its README says, "
            "or name a clone or a project that has it with `home=`."
        )
    if not (package / _BIN).is_file():
        raise ServerError(f"tausim in {package} has not been built. Run `npm ci` there.")
    return package / _BIN
