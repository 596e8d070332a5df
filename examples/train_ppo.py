"""Trains MaskablePPO against three hoarders. See docs/training.md.

python examples/train_ppo.py [--steps N] [--seed N] [--out FILE]
"""

import argparse

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from arena.rl import SingleSeatEnv


def new_model(seed: int) -> MaskablePPO:
    # Shaping pays for each change in the chance of winning, so a short horizon is enough.
    games = make_vec_env(lambda: SingleSeatEnv(opponents="hoarder", shaping=True), 32, seed)
    return MaskablePPO(
        "MultiInputPolicy",
        VecNormalize(games, norm_obs=False, gamma=0.95),
        learning_rate=lambda left: 1e-3 * left,
        n_steps=128,
        batch_size=512,
        n_epochs=4,
        gamma=0.95,
        gae_lambda=0.8,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=seed,
        verbose=1,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train MaskablePPO against three hoarders.")
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="ppo.zip")
    given = parser.parse_args()
    torch.set_num_threads(1)
    new_model(given.seed).learn(given.steps, log_interval=5).save(given.out)


if __name__ == "__main__":
    main()
