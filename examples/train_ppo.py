"""Train a policy by PPO on the vector environment, save it as a driver, and score it.

Needs `pip install torch onnxscript matplotlib`. Run `python train_ppo.py --help` for the options.
It follows Schulman et al., "Proximal Policy Optimization Algorithms" (2017).
"""

import argparse
import time
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path

import gymnasium
import numpy as np
import torch
from matplotlib.figure import Figure
from rich.progress import Progress
from torch import nn

import racesim.envs

ENVS, WIDTH = 512, 128  # cars that drive at once, and neurons in a layer
LEAST_SPREAD = 0.05  # of an input: one that hardly varies is not blown up any further
CLIP, MOMENTUM, DECAY = 0.2, 0.9, 0.01
ACTION_ROOM = 1.3  # a mean beyond this is pulled back, or no noise would reach the other side


@dataclass
class Schedule:
    """Training ends after so many minutes or steps. Only a run of `steps` repeats exactly."""

    minutes: float = np.inf
    steps: float = np.inf
    rate: float = 3e-3  # of learning; it falls to 0
    noise: tuple[float, float] = (0.6, 0.2)  # on actions: at first, and at last
    gamma: float = 0.95
    trace: float = 0.9  # GAE's lambda: nearer to 1, it trusts the critic less
    horizon: int = 16  # steps between two updates
    epochs: int = 1
    minibatch: int = 1024
    adapting: float = 0.3  # the share of the run in which the inputs' scale may still change


def network(*sizes: int) -> nn.Sequential:
    layers = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU())]
    layers[-2].weight.data *= 0.1
    return nn.Sequential(*layers[:-1])


class Agent(nn.Module):
    """Called, it gives the best action that it knows."""

    def __init__(self, inputs: int, width: int = WIDTH) -> None:
        super().__init__()
        self.actor, self.critic = network(inputs, width, width, 2), network(inputs, width, width, 1)
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))

    def forward(self, observations):
        return self.actor((observations - self.mean) / self.spread)

    def value(self, observations):
        return self.critic((observations - self.mean) / self.spread).squeeze(-1)

    def adapt(self, observations, share: float) -> None:
        """Move toward a scale on which these observations have a mean of 0 and a spread of 1."""
        self.mean.lerp_(observations.mean(0), share)
        self.spread.lerp_(observations.std(0).clamp(min=LEAST_SPREAD), share)


class Driving:
    """Gathers steps from a vector environment, and remembers how its episodes ended."""

    def __init__(self, envs: gymnasium.vector.VectorEnv, seed: int = 0) -> None:
        self.envs, (self.seen, self.info) = envs, envs.reset(seed=seed)
        self.racing, self.earned = np.ones(envs.num_envs, bool), np.zeros(envs.num_envs)
        self.endings: list[tuple[float, bool]] = []  # each episode's return, and if it finished

    @torch.no_grad()
    def gather(self, agent: Agent, noise: float, plan: Schedule):
        """A row for each step. The advice is an expert's, or without one the agent's own."""
        steps = []
        for _ in range(plan.horizon):
            seen, counts = torch.from_numpy(self.seen), self.racing
            means = agent(seen)
            advice = torch.as_tensor(self.info.get("expert_action", means))
            actions = means + noise * torch.randn_like(means)
            self.seen, rewards, terminated, truncated, info = self.envs.step(actions.numpy())
            self.info = info
            # A row counts for nothing while it is reset, or waits for the rest of a self-play race.
            self.racing = ~(terminated | truncated) & info.get("racing", True)
            ended = counts & ~self.racing
            # The road goes on beyond the flag and the time limit, which a policy cannot see.
            has_future = ~ended | info["finished"] | truncated
            self.earned = (self.earned + rewards) * counts
            self.endings += zip(self.earned[ended], info["finished"][ended], strict=True)
            columns = map(torch.from_numpy, (rewards, counts, self.racing, has_future))
            steps.append((seen, actions, means, advice, *columns))
        seen, actions, means, advice, rewards, counts, goes_on, has_future = map(
            torch.stack, zip(*steps, strict=True)
        )
        values = agent.value(torch.cat([seen, torch.from_numpy(self.seen)[None]]))
        advantages = rewards.float() + plan.gamma * has_future * values[1:] - values[:-1]
        for step in reversed(range(plan.horizon - 1)):
            advantages[step] += plan.gamma * plan.trace * goes_on[step] * advantages[step + 1]
        returns = advantages + values[:-1]
        return [each[counts] for each in (seen, actions, means, advice, advantages, returns)]


def ppo_loss(means, actions, old_means, advice, advantages, noise: float):
    # How much likelier each action has become, under normal noise
    nearer = (actions - old_means).square().sum(1) - (actions - means).square().sum(1)
    ratios = (nearer / (2 * noise**2)).clamp(max=3).exp()
    advantages = (advantages - advantages.mean()) / advantages.std()
    gain = torch.minimum(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
    return (means.abs() - ACTION_ROOM).relu().square().mean() - gain.mean()


def imitation_loss(means, actions, old_means, advice, advantages, noise: float):
    """In place of `ppo_loss`, this makes the training DAgger. It needs `expert=` in the options."""
    return nn.functional.smooth_l1_loss(means, advice, beta=0.3)


def improve(agent: Agent, optimizers, batch, loss, noise: float, plan: Schedule) -> None:
    for _ in range(plan.epochs):
        parts = max(1, round(len(batch[0]) / plan.minibatch))
        for rows in torch.randperm(len(batch[0])).chunk(parts):
            seen, *experience, returns = (each[rows] for each in batch)
            value_error = (agent.value(seen) - returns).square().mean()
            agent.zero_grad()
            (loss(agent(seen), *experience, noise) + value_error).backward()
            for optimizer in optimizers:
                optimizer.step()


class Muon(torch.optim.Optimizer):
    """Momentum, made equally strong in every direction of a matrix (Jordan et al., 2024).

    PyTorch's own works in bfloat16, which takes 17 times as long on a processor without AVX-512.
    """

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weights in self.param_groups[0]["params"]:
            mean = self.state[weights].setdefault("mean", torch.zeros_like(weights))
            change = weights.grad.lerp(mean.lerp_(weights.grad, 1 - MOMENTUM), MOMENTUM)
            change /= change.norm() + 1e-7
            for _ in range(5):  # each round brings all its singular values nearer to 1
                square = change.T @ change
                change = 3.4445 * change + change @ (2.0315 * square @ square - 4.775 * square)
            weights -= rate * (0.2 * max(weights.shape) ** 0.5 * change + DECAY * weights)


def make_optimizers(agent: nn.Module):
    """Muon learns the wide layers far sooner than Adam, which takes the rest."""
    wide = [each for each in agent.parameters() if each.dim() == 2 and min(each.shape) > 2]
    rest = [each for each in agent.parameters() if not any(each is other for other in wide)]
    return Muon(wide, {"lr": 0.0}), torch.optim.Adam(rest)


def train(agent: Agent, groups: list[Driving], plan: Schedule, loss=ppo_loss) -> list:
    """Returns the learning curve: steps, the mean return, and the share that finished."""
    optimizers, began, steps, curve = make_optimizers(agent), time.monotonic(), 0, []
    with Progress() as progress:
        bar = progress.add_task("", total=1)
        for update in count(1):
            done = max(steps / plan.steps, (time.monotonic() - began) / 60 / plan.minutes)
            progress.update(bar, completed=done)
            if done >= 1:
                break
            noise = plan.noise[0] * (plan.noise[1] / plan.noise[0]) ** done
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = plan.rate * (1 - done)
            gathered = [group.gather(agent, noise, plan) for group in groups]
            batch = list(map(torch.cat, zip(*gathered, strict=True)))
            improve(agent, optimizers, batch, loss, noise, plan)
            if done < plan.adapting:
                agent.adapt(batch[0], 1 / update)
            steps += len(batch[0])
            if len(endings := groups[0].endings) >= groups[0].envs.num_envs / 2:
                mean_return, finished = np.mean(endings, axis=0)
                curve.append((steps, mean_return, finished))
                endings.clear()
                news = f"{steps / 1e6:.1f} M steps, return {mean_return:.1f}, {finished:.0%} finish"
                progress.update(bar, description=news)
    return curve


def draw(curve: list, path: Path) -> None:
    figure, (steps, *series) = Figure(layout="constrained"), np.reshape(curve, (-1, 3)).T
    charts = figure.subplots(2, sharex=True)
    for chart, values, name in zip(charts, series, ("Return", "Share that finish"), strict=True):
        chart.plot(steps / 1e6, values)
        chart.set(ylabel=name)
    charts[-1].set(xlabel="Millions of steps, with noise on the actions")
    figure.savefig(path)


def export(agent: Agent, envs, path: Path) -> None:
    example = agent.mean[None].clone()
    torch.onnx.export(agent.eval(), (example,), path, external_data=False, verbose=False)
    racesim.envs.tag_policy(path, envs)


def examine(path: Path, task: str) -> None:
    result = racesim.envs.evaluate(path, task)
    print(f"{path} scores {result['score']:.3f} on {task}, and finishes {result['finished']:.0%}.")
    if result["opponents"]:
        print(f"It wins {result['wins']:.0%}, and has a penalty in {result['penalized']:.0%}.")
    else:
        ratios = [(each["time_s"] or np.inf) / each["reference_s"] for each in result["results"]]
        print(f"At the median, it is {np.median(ratios) - 1:+.1%} on the reference time.")
    print(f"Watch it: racesim --drivers {path} ace")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float, nargs="?", default=2.5, help="to train for")
    parser.add_argument("--task", default="TimeTrial", choices=racesim.envs.TASKS)
    parser.add_argument("--agents", type=int, default=1, help="in each race: more is self-play")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default="ppo.onnx", help="the curve goes beside it")
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    torch.set_num_threads(1)
    options = racesim.envs.TASKS[args.task] | {"threads": 1}
    envs = racesim.envs.self_play(ENVS // args.agents, args.agents, **options)
    agent = Agent(*envs.single_observation_space.shape)
    curve = train(agent, [Driving(envs, ENVS * args.seed)], Schedule(minutes=args.minutes))
    export(agent, envs, args.out)
    draw(curve, args.out.with_suffix(".png"))
    examine(args.out, args.task)


if __name__ == "__main__":
    main()
