"""Train Stable-Baselines3's stock PPO on a task, save it as a driver, and score it.

Needs `pip install stable-baselines3 onnxscript tqdm`. `--help` lists the options.
"""

import argparse

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor

import racesim.envs

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--task", default="TimeTrial", choices=racesim.envs.TASKS)
parser.add_argument("--steps", type=int, default=400_000)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--out", default="sb3.onnx")
args = parser.parse_args()

torch.set_num_threads(1)  # more only slow so small a network down
envs = VecMonitor(racesim.envs.for_sb3(gymnasium.make_vec(f"racesim/{args.task}-v0", 16)))
model = PPO(
    "MlpPolicy", envs, n_steps=256, batch_size=512, n_epochs=5, seed=args.seed, device="cpu"
)
model.learn(args.steps, progress_bar=True)

actor = torch.nn.Sequential(model.policy.mlp_extractor.policy_net, model.policy.action_net).eval()
torch.onnx.export(
    actor, (torch.as_tensor(envs.reset()),), args.out, external_data=False, verbose=False
)
racesim.envs.tag_policy(args.out, envs)

result = racesim.envs.evaluate(args.out, args.task)
print(f"{args.out} scores {result['score']:.3f}, and finishes {result['finished']:.0%} of the test")
