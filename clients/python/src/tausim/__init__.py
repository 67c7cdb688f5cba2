"""Gymnasium environments and an async client over `tausim serve`."""

import gymnasium

from tausim._client import AsyncClient, Episode
from tausim._connection import ServerError
from tausim._env import TausimEnv
from tausim._serve import serve
from tausim._types import Action, Message, Observation
from tausim._vector import TausimVectorEnv

__all__ = [
    "Action",
    "AsyncClient",
    "Episode",
    "Message",
    "Observation",
    "ServerError",
    "TausimEnv",
    "TausimVectorEnv",
    "serve",
]

gymnasium.register("tausim/Support-v0", entry_point="tausim:TausimEnv")
