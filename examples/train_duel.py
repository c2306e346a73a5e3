"""Train a network from nothing to pass other cars, and race it from behind `torcs`.

Needs what train_ppo.py does. `python train_duel.py [MINUTES] [SEED]` writes duel.onnx.
"""

import sys
from pathlib import Path

import torch
from train_ppo import Agent, Driving, Schedule, export, train

import racesim.envs

# Every episode is a short chase, so that most of what it sees is a car in its way.
OPTIONS = racesim.envs.TASKS["Overtake"] | {"action_repeat": 5, "rivals": 2, "time_limit": 25}
RACES = {"sensor": 192, "torcs": 256, "ace": 64}  # behind each
PLACE_SHARE, PENALTY_SHARE, CONTACT_COST, CRASH_COST = 0.5, 0.5, 0.03, 1.0
TEST_SEEDS = range(1000, 1040)  # training draws from 0 to 99


def reward(info):
    driving = info["progress_reward"] + info["off_road_reward"] + info["stall_reward"]
    racing = PLACE_SHARE * info["position_reward"] + PENALTY_SHARE * info["penalty_reward"]
    has_crashed = info["terminated"] & ~info["finished"]
    return driving + racing - CONTACT_COST * info["new_contacts"] - CRASH_COST * has_crashed


def wins_from_behind(path: Path, seed: int) -> bool:
    race = racesim.Race(racesim.generate_track(seed), ["torcs", path], laps=2)
    return race.run().cars[0].driver != "torcs"


minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 9.5
seed = int(sys.argv[2]) if len(sys.argv) > 2 else 7
torch.manual_seed(seed)
torch.set_num_threads(1)
groups = []
for opponent, races in RACES.items():
    options = OPTIONS | {"opponents": [opponent], "reward": reward, "threads": 1}
    envs = racesim.envs.self_play(races, 1, **options)
    groups.append(Driving(envs, seed=1000 * (seed + len(groups))))
agent, path = Agent(*envs.single_observation_space.shape), Path("duel.onnx")
train(agent, groups, Schedule(minutes, noise=(0.6, 0.15), gamma=0.98, horizon=32))
export(agent, envs, path)
wins = sum(wins_from_behind(path, each) for each in TEST_SEEDS)
print(f"From behind, {path} beats torcs in {wins} of {len(TEST_SEEDS)} races of two laps.")
print(f"Watch it: racesim --drivers torcs {path}")
