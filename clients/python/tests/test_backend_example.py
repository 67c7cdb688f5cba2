import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "examples/bikes"


def tausim(folder: Path, *args: str) -> Any:
    command = ["node", str(ROOT / "dist/src/cli/bin.js"), *args, "--domain", ".", "--json"]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)


def test_the_lines_that_audit_proposes_make_the_service_gradable(tmp_path: Path) -> None:
    folder = shutil.copytree(EXAMPLE, tmp_path / "bikes")
    domain = folder / "domain.ts"
    whole = domain.read_text().replace("python3", Path(sys.executable).as_posix())
    lines = r"(?:generatedIds|uncompared): .*"
    domain.write_text(re.sub(lines, "", whole))
    proposed = [
        line for problem in tausim(folder, "audit")["problems"] for line in re.findall(lines, problem["detail"])
    ]
    assert len(proposed) == 2
    assert proposed == re.findall(lines, whole)

    domain.write_text(whole)
    summary = tausim(folder, "run", "--agent", "oracle")
    assert (summary["planned"], summary["passed"]) == (2, 2)


def test_the_tutorial_shows_the_example_as_it_is() -> None:
    tutorial = (ROOT / "docs/backends.md").read_text()
    for name in ["server.py", "domain.ts", "tasks.yaml"]:
        assert (EXAMPLE / name).read_text() in tutorial
