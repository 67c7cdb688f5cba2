"""Plays one episode in this process, with every request to the model going through verifiers."""

from functools import cache
from typing import Any

import httpx
import verifiers.v1 as vf
from openai import APIStatusError, AsyncOpenAI
from verifiers.v1.harnesses.utils.compaction import is_context_overflow

from tausim import Episode, Message
from tausim_verifiers._tasks import ID, SupportData

# Loading the certificates takes longer than a short rollout does.
_ssl_context = cache(httpx.create_ssl_context)


class SupportHarness(vf.Harness[vf.HarnessConfig]):
    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: SupportData,
    ) -> vf.ProgramResult:
        server = getattr(trace.state, "_server", None)
        if server is None:
            raise RuntimeError(f"{ID} needs its own taskset and environment. Leave out --env.id.")
        # This is the score if time runs out before the episode has begun.
        trace.info["tausim"] = {"reward": 0, "status": "live", "failed_checks": []}
        choice = {"task_index": data.task_index, "fresh": data.fresh, "difficulty": data.difficulty}
        async with _model_at(endpoint, secret) as model, await server.client.reset(server.domain, **choice) as episode:
            try:
                await _play(episode, model, ctx.model, data.system_prompt)
            except APIStatusError as error:
                # verifiers refuses the request that would pass a limit of its own, after it has stopped the trace.
                if is_context_overflow(error):
                    trace.stop("context_length")
                if trace.stop_condition is None:
                    raise
            finally:
                trace.info["tausim"] = {**episode.info, "episode": episode.id, "reward": episode.reward}
        info = episode.info
        if episode.reward is None:
            # As an error the rollout is left out of training, where a reward of 0 would blame the policy.
            raise RuntimeError(f"The episode is {info['status']}, so it has no reward. {info['detail']}")
        if episode.done:
            trace.stop(f"tausim_{info['stop_reason']}")
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


def _model_at(endpoint: str, secret: str) -> AsyncOpenAI:
    # A pool for each rollout, since httpx slows down as a pool grows. A proxy could not reach the loopback address.
    http = httpx.AsyncClient(verify=_ssl_context(), trust_env=False)
    return AsyncOpenAI(base_url=endpoint, api_key=secret, http_client=http, timeout=None)


async def _play(episode: Episode, model: AsyncOpenAI, name: str, preface: str | None) -> None:
    messages = episode.observation["messages"]
    if preface:
        messages[0] = {"role": "system", "content": f"{preface}\n\n{messages[0]['content']}"}
    while not episode.done:
        tools = episode.observation["tools"]
        body = {"model": name, "messages": messages, **({"tools": tools} if tools else {})}
        completion: Any = await model.post("/chat/completions", body=body, cast_to=object)
        reply = completion["choices"][0]["message"]
        answers = await episode.step({"content": reply.get("content"), "tool_calls": reply.get("tool_calls")})
        messages += [reply, *_addressed(answers, reply)]


def _addressed(answers: list[Message], reply: Message) -> list[Message]:
    """Gives tool results the names of their calls, and the model's own ids where tausim has replaced one.

    The model's message must go back as it was sampled, or verifiers would split the rollout into several samples.
    """
    calls = ({"tool_call_id": call["id"], "name": call["function"]["name"]} for call in reply.get("tool_calls") or [])
    return [{**answer, **next(calls)} if answer["role"] == "tool" else answer for answer in answers]
