"""Grades a results file with τ²-bench's evaluator, and prints how many episodes pass.

`tau2 evaluate-trajs` would also build embeddings and a sandbox for banking. This is its quickest variant.
"""

import sys
from pathlib import Path

from loguru import logger
from tau2.data_model.simulation import Results
from tau2.evaluator.evaluator import EvaluationType, evaluate_simulation
from tau2.scripts.evaluate_trajectories import _build_eval_env_kwargs

logger.remove()
results = Results.load(Path(sys.argv[1]))
domain = results.info.environment_info.domain_name
variant = {"retrieval_variant": "no_knowledge"} if domain == "banking_knowledge" else {}
tasks = {task.id: task for task in results.tasks}
passed = 0
for simulation in results.simulations:
    task = tasks[simulation.task_id]
    arguments = {**(_build_eval_env_kwargs(domain, task) or {}), **variant}
    graded = evaluate_simulation(
        simulation, task, EvaluationType.ALL, False, domain, env_kwargs=arguments, strict_replay=False
    )
    passed += graded.reward == 1
print(passed)
