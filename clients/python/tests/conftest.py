import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

BIN = Path(__file__).parents[3] / "dist/src/cli/bin.js"


@pytest.fixture(scope="session")
def serve(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., str]]:
    """Starts the built `tausim serve` with these flags, and gives its URL."""
    with ExitStack() as stack:

        def start(*flags: str) -> str:
            command = ["node", str(BIN), "serve", "--port", "0", "--json", *flags]
            folder = tmp_path_factory.mktemp("serve")
            server = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE))
            stack.callback(server.terminate)
            assert server.stdout
            return str(json.loads(server.stdout.readline())["url"])

        yield start


@pytest.fixture(scope="session")
def url(serve: Callable[..., str]) -> str:
    return serve()
