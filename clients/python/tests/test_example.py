import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "examples/python/telecom_fork.py"


def test_a_forks_write_does_not_reach_the_original(url: str) -> None:
    output = subprocess.run([sys.executable, EXAMPLE, url], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert output.splitlines()[-4:] == [
        "The caller's own line in the fork: Suspended",
        "The caller's own line in the original: Active",
        "Reward of the fork: 0.0",
        "Reward of the original: 1.0",
    ]
