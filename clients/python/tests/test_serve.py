import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import tausim
from tausim import ServerError, TausimEnv

CLONE = Path(__file__).parents[3]


def answers(url: str) -> bool:
    try:
        with TausimEnv(url) as env:
            return env.task_count > 0
    except ServerError:
        pass
    return False


def test_passes_options_and_stops_after_an_error(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    run = tmp_path / "my run.sqlite"
    served = tausim.serve(home=CLONE, domain=["retail", "airline"], num_tasks=2, save_to=run, user_llm=None)
    with pytest.raises(KeyError), served as url, TausimEnv(url, "airline") as env:
        assert env.task_count == 2
        env.reset()
        env.step("")
        raise KeyError
    assert not answers(url)
    assert f"tausim report '{run}'" in caplog.text


def test_stops_when_python_is_killed() -> None:
    program = "import tausim\nwith tausim.serve(domain='retail', save=False) as url: input(url + '\\n')"
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, cwd=CLONE / "docs", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        assert python.stdout
        url = python.stdout.readline().decode().strip()
        assert answers(url)
        python.kill()
    deadline = time.monotonic() + 30
    while answers(url):
        assert time.monotonic() < deadline


@pytest.mark.parametrize(("name", "value", "words"), [("domain", "retial", "retail"), ("max_step", 3, "--max-steps")])
def test_explains_refused_options(name: str, value: object, words: str) -> None:
    with (
        pytest.raises(ServerError, match=f"(?s)refused its options.*{words}"),
        tausim.serve(home=CLONE, **{name: value}),
    ):
        pass


def refusal(home: Path) -> str:
    with pytest.raises(ServerError) as caught, tausim.serve(home=home):
        pass
    return str(caught.value)


def test_explains_a_missing_or_old_node(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert "no `node` on PATH" in refusal(CLONE)
    (tmp_path / "node").write_text("#!/bin/sh\necho v20.9.0")
    (tmp_path / "node").chmod(0o755)
    assert "v20.9.0, which is too old" in refusal(CLONE)


def test_explains_a_missing_unbuilt_or_old_tausim(tmp_path: Path) -> None:
    assert "package for Node is not in" in refusal(tmp_path)
    script = tmp_path / "node_modules/tausim/dist/src/cli/bin.js"
    script.parent.mkdir(parents=True)
    (script.parents[3] / "package.json").write_text('{"name": "tausim"}')
    assert "has not been built" in refusal(tmp_path)
    script.write_text('console.error("tausim: unknown flag --watch-stdin"); process.exit(2)')
    assert "older than this client" in refusal(tmp_path)
