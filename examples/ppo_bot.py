"""The policy that train_ppo.py saved as ppo.zip, as a bot.

arena gauntlet examples/ppo_bot.py:Trained --against hoarder
"""

from typing import Any

import torch
from sb3_contrib import MaskablePPO

from arena.rl import PolicyBot

torch.set_num_threads(1)  # the arena already plays a game on each core
MODEL = MaskablePPO.load("ppo.zip")  # once, and not for each game


class Trained(PolicyBot):
    encoding_version = 1

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed=seed)
        torch.manual_seed(seed)  # it samples its actions, as it did in training

    def policy(self, observation: Any, mask: Any) -> Any:
        seen = {"observation": observation, "action_mask": mask}
        return MODEL.predict(seen, action_masks=mask)[0]
