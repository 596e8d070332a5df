"""Trains MaskablePPO against three hoarders. See docs/training.md.

python examples/train_ppo.py [--steps N] [--seed N] [--out FILE]
"""

import argparse
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from arena.rl import SingleSeatEnv

STEP_COST = 0.0003  # in wins: just enough that doing nothing beats a move that changes nothing


class RoundByRound(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Makes each round of a game an episode, whose reward is the change in the chance of winning.

    Discounting would shorten the horizon too, but a learner that is losing would learn to stall.
    """

    env: SingleSeatEnv

    def __init__(self) -> None:
        super().__init__(SingleSeatEnv("mortgage", "hoarder", shaping=True))
        self.unfinished: Any = None  # the last observation, while the game goes on

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return (self.unfinished, {}) if self.unfinished else self.env.reset(seed=seed)

    def step(self, action: Any) -> Any:
        round_before = self.env.game.round
        seen, reward, ended, _, info = self.env.step(action)
        if ended:
            info["is_success"] = info["win"] > 0  # the log shows it as success_rate
        self.unfinished = None if ended else seen
        return seen, reward - STEP_COST, ended or self.env.game.round > round_before, False, info


def new_model(seed: int) -> MaskablePPO:
    return MaskablePPO(
        "MultiInputPolicy",
        VecNormalize(make_vec_env(RoundByRound, 32, seed), norm_obs=False, gamma=1),
        learning_rate=lambda left: 1e-3 * left,
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        gamma=1,
        gae_lambda=0.8,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=seed,
        verbose=1,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train MaskablePPO against three hoarders.")
    parser.add_argument("--steps", type=int, default=350_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="ppo.zip")
    given = parser.parse_args()
    torch.set_num_threads(1)
    new_model(given.seed).learn(given.steps, log_interval=10).save(given.out)


if __name__ == "__main__":
    main()
