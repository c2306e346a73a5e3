"""Learn to race by self-play: against the policy as it is now, and against its past checkpoints.

Needs what train_ppo.py does. Run it as `python train_self_play.py [MINUTES]`. Each round writes a
checkpoint, and the last is self-play.onnx.
"""

import sys
from pathlib import Path

import torch
from train_ppo import Agent, Driving, Schedule, examine, export, train

import racesim.envs

RACES, AGENTS, ROUNDS = 192, 2, 4
FIRST_OPPONENTS = ["sensor", "torcs"]
OPTIONS = racesim.envs.TASKS["Overtake"] | {"grid": "shuffled", "threads": 1}
OPTIONS["time_limit"] = 40  # s: a short race keeps the cars together

minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 6
torch.manual_seed(0)
torch.set_num_threads(1)
opponents, agent = FIRST_OPPONENTS, None
for number in range(1, ROUNDS + 1):
    envs = racesim.envs.self_play(RACES, AGENTS, **OPTIONS | {"opponents": opponents})
    if agent is None:
        agent, plan = Agent(*envs.single_observation_space.shape), Schedule(minutes / ROUNDS)
    else:
        plan = Schedule(minutes / ROUNDS, rate=1e-3, noise=(0.3, 0.2), adapting=0)
    train(agent, [Driving(envs, seed=RACES * number)], plan)
    checkpoint = Path("self-play.onnx" if number == ROUNDS else f"self-play-{number}.onnx")
    export(agent, envs, checkpoint)
    opponents = [opponents[-1], checkpoint]
examine(checkpoint, "Overtake")
