"""Builds the environments of one domain of the installed τ²-bench."""

import gc
import inspect
import json
import os
from typing import Any

from rows import Reusable
from tau2.data_model.simulation import TextRunConfig
from tau2.data_model.tasks import InitialState, Task
from tau2.registry import registry
from tau2.runner.build import _build_env_kwargs, build_environment

# No search changes a row, so everything else runs on the variant that needs no embeddings and no sandbox.
NO_SEARCH = "no_knowledge"
# Environments are kept for later tasks until their rows come to this much JSON.
KEPT_CHARACTERS = 20_000_000
KEY_OF_EMBEDDER = {"openai": "OPENAI_API_KEY", "openrouter": "OPENROUTER_API_KEY"}


class Problem(Exception):
    """Bad input: what is wrong, and the fix."""


def task_from(text: str | None) -> Any:
    return Task.model_validate(json.loads(text) if text else {"id": "", "user_scenario": {"instructions": ""}})


def set_up(environment: Any, state: Any) -> Any:
    own = state.model_copy(deep=True)
    environment.set_state(own.initialization_data, own.initialization_actions, [])
    return environment


class Installation:
    def __init__(self, domain: str, variant: str | None, variant_arguments: Any, plays: bool) -> None:
        if domain not in registry.get_domains():
            known = ", ".join(registry.get_domains())
            raise Problem(f'this τ²-bench has no domain "{domain}"', f"Choose one of {known}.")
        self.domain = domain
        self.searches = "retrieval_variant" in inspect.signature(registry.get_env_constructor(domain)).parameters
        if (variant or variant_arguments) and not self.searches:
            raise Problem(f"{domain} has no retrieval", "Leave out --retrieval-config and --retrieval-config-kwargs.")
        self.default_variant = TextRunConfig(domain=domain).retrieval_config
        self.variant = variant or (self.default_variant if plays else None)
        self.variant_arguments = variant_arguments
        # The longest unused first.
        self.kept: dict[str, Reusable] = {}

    def arguments(self, task: Any, variant: str | None, variant_arguments: Any = None) -> Any:
        config = TextRunConfig(domain=self.domain, retrieval_config=variant, retrieval_config_kwargs=variant_arguments)
        return _build_env_kwargs(config, task)

    def lend(self, task: Any) -> Reusable:
        """The task's environment without searches, as it starts. Tasks that start alike get the same one, undone."""
        arguments = self.arguments(task, NO_SEARCH if self.searches else None)
        arguments.pop("task", None)
        state = task.initial_state or InitialState()
        key = json.dumps([arguments, state.model_dump(exclude={"message_history"})], default=sorted)
        watched = self.kept.pop(key, None)
        if watched and watched.can_undo:
            watched.undo()
        else:
            watched = Reusable(set_up(build_environment(self.domain, env_kwargs=arguments), state))
            # The collector would otherwise go through every kept row again and again.
            gc.freeze()
        while sum(other.size for other in self.kept.values()) > KEPT_CHARACTERS:
            del self.kept[next(iter(self.kept))]
        self.kept[key] = watched
        return watched

    def with_searches(self, task: Any) -> Any:
        arguments = self.arguments(task, self.variant, self.variant_arguments)
        return set_up(build_environment(self.domain, env_kwargs=arguments), task.initial_state or InitialState())

    def refuse_lacks(self) -> None:
        """Names all that the variant lacks at once, before any document is embedded and paid for."""
        from tau2.domains.banking_knowledge.retrieval import resolve_variant
        from tau2.knowledge.sandbox_manager import SandboxRuntimeError, _check_sandbox_dependencies

        try:
            variant = resolve_variant(self.variant, **self.variant_arguments or {})
        except ValueError as error:
            raise Problem(str(error), "Give --retrieval-config one of those.") from error
        searches = [search for search in (variant.kb_search, variant.kb_search_bm25, variant.kb_search_dense) if search]
        needs = [(KEY_OF_EMBEDDER.get(search.embedder_type), "embeddings") for search in searches]
        needs += [(KEY_OF_EMBEDDER["openai"], "reranker") for search in searches if search.reranker]
        lacks = [f"{key} for its {part}" for key, part in needs if key and not os.environ.get(key)]
        if variant.shell:
            try:
                _check_sandbox_dependencies()
            except SandboxRuntimeError as error:
                lacks.append(f"a sandbox for its shell ({str(error).splitlines()[0]})")
        if lacks:
            raise Problem(
                f'the retrieval variant "{self.variant}" lacks {" and ".join(lacks)}',
                "Provide that, or choose a variant that needs none of it, such as --retrieval-config bm25.",
            )
