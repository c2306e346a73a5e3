"""Write a Minari dataset of what `ace` does, and train a policy to copy it.

Needs what train_ppo.py does, and `pip install "minari[create,hdf5]"`. The dataset goes where Minari
keeps them: in ~/.minari, or in the folder that MINARI_DATASETS_PATH names.
"""

from pathlib import Path

import gymnasium
import minari
import numpy as np
import torch
from minari.data_collector import EpisodeBuffer
from rich.progress import track
from train_ppo import Agent, examine, export, make_optimizers

import racesim.envs  # noqa: F401 - it registers the tasks

TASK, DATASET = "racesim/TimeTrial-v0", "racesim/time-trial/ace-v0"
EPISODES, UPDATES, BATCH = 600, 10_000, 512
# A copy makes slips that `ace` never would, so the dataset has to show how to mend them.
SLIPS, SLIP_SIZE = 0.3, 0.35  # the share of actions that get noise, and its standard deviation
CAUTION = 8  # `ace` is at the limit, so too much pedal costs this much more than too little


def demonstrate(env: gymnasium.Env, seed: int) -> EpisodeBuffer:
    """Its actions are those that were taken. What `ace` would have done is in its infos."""
    rng, (seen, info) = np.random.default_rng(seed), env.reset(seed=seed)
    observations, advice, steps, is_over = [seen], [info["expert_action"]], [], False
    while not is_over:
        slip = rng.normal(0, SLIP_SIZE, 2) * (rng.random() < SLIPS)
        action = np.clip(advice[-1] + slip, -1, 1).astype(np.float32)
        seen, reward, terminated, truncated, info = env.step(action)
        observations.append(seen)
        advice.append(info["expert_action"])
        steps.append((action, reward, terminated, truncated))
        is_over = terminated or truncated
    actions, rewards, terminations, truncations = map(np.array, zip(*steps, strict=True))
    return EpisodeBuffer(
        seed=seed,
        observations=np.array(observations),
        actions=actions,
        rewards=rewards,
        terminations=terminations,
        truncations=truncations,
        infos={"expert_action": np.array(advice)},
    )


def clone(dataset: minari.MinariDataset) -> Agent:
    episodes = list(dataset.iterate_episodes())
    seen = torch.from_numpy(np.concatenate([each.observations[:-1] for each in episodes]))
    advice = torch.from_numpy(
        np.concatenate([each.infos["expert_action"][:-1] for each in episodes])
    )
    agent = Agent(seen.shape[1])
    agent.adapt(seen, 1.0)
    optimizers = make_optimizers(agent.actor)
    for update in track(range(UPDATES), "Cloning"):
        rows = torch.randint(len(seen), (BATCH,))
        agent.zero_grad()
        steering, pedal = (agent(seen[rows]) - advice[rows]).T
        (steering.square() + pedal.square() + CAUTION * pedal.relu().square()).mean().backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 3e-3 * (1 - update / UPDATES)
            optimizer.step()
    return agent


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    env = gymnasium.make(TASK, expert="ace", track_seeds=range(EPISODES))
    if DATASET not in minari.list_local_datasets():
        buffers = [demonstrate(env, seed) for seed in track(range(EPISODES), "Demonstrating")]
        about = {"algorithm_name": "racesim's ace", "description": "Laps with noisy actions"}
        minari.create_dataset_from_buffers(DATASET, buffers, env, **about)
    export(clone(minari.load_dataset(DATASET)), env, Path("clone.onnx"))
    examine(Path("clone.onnx"), TASK)
