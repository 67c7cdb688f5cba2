"""tausim as a taskset for `verifiers`, whose id is `tausim-verifiers`. Its classes are found through `__all__`."""

from importlib.util import find_spec

if find_spec("verifiers") is None:
    raise ImportError('This needs Python 3.11 or later, and the extra: pip install "./clients/python[verifiers]"')

from tausim_verifiers._env import SupportEnv, SupportEnvConfig, load_environment
from tausim_verifiers._harness import SupportHarness
from tausim_verifiers._tasks import SupportConfig, SupportTask, SupportTaskset

__all__ = [
    "SupportConfig",
    "SupportEnv",
    "SupportEnvConfig",
    "SupportHarness",
    "SupportTask",
    "SupportTaskset",
    "load_environment",
]
