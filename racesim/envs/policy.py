"""Taking a trained policy from an environment to a race."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from racesim.drivers.policies.driver import Policy, SensingDriver
from racesim.drivers.policies.senses import Observation, Senses
from racesim.drivers.policies.tagging import write_tag
from racesim.drivers.view import View
from racesim.envs.batch import checked_agents
from racesim.envs.options import make_options
from racesim.envs.wrappers import work_of_wrappers
from racesim.support.errors import InputError

# Those of the environments that change nothing about what one agent sees or does
BATCH_KEYWORDS = ("races", "num_envs", "threads", "max_episode_steps")


def observe(
    view: View, rays: int = Senses.rays, proximity: bool = False, **options: Any
) -> Observation:
    """What an agent would see in this car's place. It takes the options that shape observations."""
    return Senses(rays=rays, proximity=proximity, **options).observe(view)


class PolicyDriver(SensingDriver):
    """Drives by a function from observation to action. Give it the options that it trained with."""

    def __init__(self, policy: Policy, agents: int = 1, **options: Any) -> None:
        own = {name: value for name, value in options.items() if name not in BATCH_KEYWORDS}
        super().__init__(policy, make_options(own).senses(checked_agents(agents)))


def tag_policy(path: str | Path, env: Any, ignore: Collection[str] = ()) -> None:
    """Write what `env` shows and takes into an ONNX file, which is then a driver anywhere.

    The file also does the work of wrappers that normalize observations or stack them. Any other
    that changes observations or actions is refused, unless `ignore` has the name of its class.
    """
    ignored = {ignore} if isinstance(ignore, str) else set(ignore)
    senses = senses_of(env)
    write_tag(Path(path), senses, *work_of_wrappers(env, senses, ignored))


def senses_of(env: Any) -> Senses:
    """Of one of racesim's environments, wrapped or not, or of a vector of them."""
    inner = getattr(env, "unwrapped", env)
    if isinstance(senses := getattr(inner, "senses", None), Senses):
        return senses
    if hasattr(inner, "get_attr"):
        return inner.get_attr("senses")[0]
    raise InputError(f"env must be one of racesim's environments, not {env!r}")
