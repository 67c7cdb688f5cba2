"""Asks the installed τ²-bench what it would say to models. None of its wording is kept here."""

import json
from contextlib import suppress
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from installation import Installation, Problem, task_from
from tau2.agent.llm_agent import LLMAgent, LLMGTAgent, LLMSoloAgent
from tau2.data_model.tasks import InitialState
from tau2.environment.toolkit import ToolType
from tau2.evaluator import evaluator_nl_assertions as judging
from tau2.orchestrator.orchestrator import DEFAULT_FIRST_AGENT_MESSAGE
from tau2.registry import registry
from tau2.runner.build import build_environment
from tau2.user.user_simulator import UserSimulator

from tau2 import config

# These stand in a prompt for what each task puts there.
POLICY, TASK = "\0policy\0", "\0task\0"


def effect_of(kit: Any, name: str) -> str:
    if kit.tool_mutates_state(name):
        return "write"
    if name == LLMSoloAgent.TRANSFER_TOOL_NAME:
        return "handoff"
    return "read" if kit.tool_type(name) == ToolType.READ else "none"


def tools_of(kit: Any, owner: str) -> list[dict[str, Any]]:
    """A tool without a spec is never offered, but runs if it is called by name."""
    specs = {name: tool.openai_schema["function"] for name, tool in kit.get_tools().items()}
    return [
        {"name": name, "owner": owner, "effect": effect_of(kit, name), "spec": specs.get(name)}
        for name in {**specs, **kit.tools}
    ]


def offered(installation: Installation) -> Any:
    """The environment whose tools and policy the models are shown."""
    if not installation.variant:
        return installation.lend(task_from(None)).environment
    installation.refuse_lacks()
    try:
        return installation.with_searches(task_from(None))
    except ImportError as error:
        problem = f'the retrieval variant "{installation.variant}" lacks a package: {error}'
        raise Problem(problem, "Install τ²-bench with its `knowledge` extra.") from error


def describe(installation: Installation) -> dict[str, Any]:
    environment = offered(installation)
    bare = installation.lend(task_from(None))
    kits = {owner: kit for owner, kit in (("agent", environment.tools), ("user", environment.user_tools)) if kit}
    solo_policy = None
    with suppress(ValueError, TypeError):
        solo_policy = build_environment(installation.domain, solo_mode=True).get_policy()
    ticket = task_from(None).model_copy(update={"ticket": TASK, "initial_state": InitialState()})
    solo = LLMSoloAgent(tools=[], domain_policy=POLICY, task=ticket, llm="")
    users = {"plain": UserSimulator("", TASK), "withTools": UserSimulator("", TASK, tools=[])}
    return {
        "tools": [tool for owner, kit in kits.items() for tool in tools_of(kit, owner)],
        "functions": [name for kit in kits.values() for name in dir(kit) if not name.startswith("__")],
        "policy": environment.get_policy(),
        "policyWithoutSearches": bare.environment.get_policy(),
        "soloPolicy": solo_policy,
        "greeting": DEFAULT_FIRST_AGENT_MESSAGE.content,
        "dialogue": LLMAgent(tools=[], domain_policy=POLICY, llm="").system_prompt,
        "solo": solo.system_prompt,
        "done": solo.tools[-1].openai_schema["function"],
        "user": {kind: user.system_prompt for kind, user in users.items()},
        "guidelines": {kind: user.global_simulation_guidelines for kind, user in users.items()},
        "args": {
            "agent": config.DEFAULT_LLM_ARGS_AGENT,
            "user": config.DEFAULT_LLM_ARGS_USER,
            "judge": config.DEFAULT_LLM_NL_ASSERTIONS_ARGS,
        },
        "defaultVariant": installation.default_variant,
        "tables": json.dumps(bare.tables()),
    }


def published(installation: Installation) -> dict[str, Any]:
    splits = registry.get_task_splits_loader(installation.domain)
    tasks = registry.get_tasks_loader(installation.domain)(None)
    return {"texts": [task.model_dump_json(exclude_unset=True) for task in tasks], "splits": splits and splits()}


def briefs(installation: Installation, texts: list[str], policy: str) -> list[dict[str, Any]]:
    """What the models are told of each task. `policy` is the one without any task."""
    tasks = [task_from(text) for text in texts]

    def policy_for(task: Any) -> Any:
        return installation.with_searches(task).get_policy()

    # An environment for every task would take minutes with embeddings, so one task speaks for the rest.
    sample = next((task for task in tasks if task.required_documents), None)
    varies = installation.variant and sample and policy_for(sample) != policy

    def brief(task: Any) -> dict[str, Any]:
        told = {"policy": policy_for(task)} if varies else {}
        if LLMGTAgent.check_valid_task(task):
            told["plan"] = LLMGTAgent(tools=[], domain_policy=POLICY, task=task, llm="").system_prompt
        return {"scenario": str(task.user_scenario), **told}

    return [brief(task) for task in tasks]


def judge(messages: list[dict[str, Any]], statements: list[str], reply: str) -> dict[str, Any]:
    """Runs τ²-bench's judge with `reply` in its model's place. Gives the request, and what it reads in that reply."""
    with patch.object(judging, "generate", return_value=SimpleNamespace(content=reply)) as generate:
        trajectory = [SimpleNamespace(**message) for message in messages]
        try:
            checks = judging.NLAssertionsEvaluator.evaluate_nl_assertions(trajectory, statements)
            answers = [{"question": c.nl_assertion, "met": c.met, "reasoning": c.justification} for c in checks]
        except (ValueError, KeyError, TypeError, AttributeError):
            answers = None
    system, prompt = (message.content for message in generate.call_args.kwargs["messages"])
    return {"system": system, "prompt": prompt, "answers": answers}
