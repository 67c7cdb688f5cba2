import json
import logging
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from tausim._connection import ServerError
from tausim._install import find_node, find_tausim

_STOP_SECONDS = 10
_log = logging.getLogger("tausim")


def _flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        elif isinstance(value, Mapping):
            yield f"--{flag}={json.dumps(dict(value))}"
        elif isinstance(value, list | tuple):
            yield from (f"--{flag}={each}" for each in value)
        elif value is not None:
            yield f"--{flag}={value}"


def _await_url(server: subprocess.Popen[str], output: IO[str], script: Path) -> str:
    said = ""
    for line in output:
        # A user's domain may print as it loads.
        before, found, after = line.partition('{"url":"http://')
        said += before
        if found:
            if said:
                _log.warning(said.rstrip())
            return str(json.loads(found + after)["url"])
    if "watch-stdin" in said:
        raise ServerError(f"tausim in {script.parents[3]} is older than this client. Update it.")
    status = server.wait()
    what = "refused its options" if status == 2 else f"exited with status {status} as it started"
    raise ServerError(f"The server {what}.\n{said}".strip())


def _relay(output: IO[str]) -> None:
    with output:
        for line in output:
            _log.warning(line.rstrip())


def _stop(server: subprocess.Popen[str]) -> None:
    # Closing its input is not enough, as a process forked from this one holds that open too.
    server.terminate()
    try:
        server.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()


@contextmanager
def serve(*, home: str | PathLike[str] | None = None, **options: object) -> Iterator[str]:
    """Runs `tausim serve` on a free port for the length of a `with` block, and gives its URL.

    Each option is a flag: `task_split_name="train"` is `--task-split-name train`, and `save=False` is `--no-save`.
    `home` is a clone of tausim or a project that has installed it. The server also stops if this process is killed.
    Its messages go to the logger `tausim`. If it cannot start, `ServerError` says why.

        with tausim.serve(domain="telecom") as url, tausim.TausimEnv(url) as env:
            observation, info = env.reset(seed=1)
    """
    node, script = find_node(), find_tausim(home)
    server = subprocess.Popen(
        [node, script, "serve", *_flags({"port": 0, **options, "json": True, "watch_stdin": True})],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        # Ctrl-C is for this process, which may want to finish its episodes first.
        start_new_session=True,
    )
    assert server.stdin and server.stdout
    relay = threading.Thread(target=_relay, args=[server.stdout], daemon=True)
    try:
        url = _await_url(server, server.stdout, script)
        relay.start()
        yield url
    finally:
        _stop(server)
        server.stdin.close()
        if relay.ident is None:
            server.stdout.close()
        else:
            relay.join(_STOP_SECONDS)
