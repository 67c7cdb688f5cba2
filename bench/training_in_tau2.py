"""Plays a file of recorded solo episodes in τ²-bench's Gymnasium environment, and prints the steps a second."""

import json
import sys
import time
from pathlib import Path

from loguru import logger
from tau2.gym.gym_agent import AgentGymEnv

logger.remove()
episodes = json.loads(Path(sys.argv[1]).read_bytes())
started = time.perf_counter()
for recorded in episodes:
    env = AgentGymEnv(recorded["domain"], recorded["taskId"], solo_mode=True)
    env.reset()
    for action in recorded["actions"]:
        call = action["tool_calls"][0]["function"]
        _, reward, terminated, _, _ = env.step(json.dumps({**call, "arguments": json.loads(call["arguments"])}))
    if not terminated or reward != (recorded["status"] == "passed"):
        sys.exit(f"{recorded['taskId']} was recorded as {recorded['status']}, but got {reward}")
print(sum(len(recorded["actions"]) for recorded in episodes) / (time.perf_counter() - started))
