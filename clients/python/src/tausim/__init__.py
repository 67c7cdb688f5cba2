"""A Gymnasium environment over `tausim serve`."""

import gymnasium

from tausim._connection import ServerError
from tausim._env import TausimEnv
from tausim._types import Action, Message, Observation

__all__ = ["Action", "Message", "Observation", "ServerError", "TausimEnv"]

gymnasium.register("tausim/Support-v0", entry_point="tausim:TausimEnv")
