"""act.py CHECKPOINT OBSERVATIONS loads a checkpoint as rsl_rl 5 would, and prints its mean actions."""

import json
import sys

import torch
from torch import nn


def mlp(state: dict[str, torch.Tensor]) -> nn.Sequential:
    layers = {key.removeprefix("mlp."): value for key, value in state.items() if key.startswith("mlp.")}
    modules: list[nn.Module] = []
    for index in range(0, len(layers), 2):
        outputs, inputs = layers[f"{index}.weight"].shape
        modules += [nn.Linear(inputs, outputs), nn.ELU()]
    network = nn.Sequential(*modules[:-1])
    network.load_state_dict(layers)
    return network


def main() -> None:
    checkpoint = torch.load(sys.argv[1], weights_only=True)
    state = checkpoint["actor_state_dict"]
    actor, critic = mlp(state), mlp(checkpoint["critic_state_dict"])
    std = nn.Parameter(next(value for key, value in state.items() if key.startswith("distribution.")))
    mean, deviation = state["obs_normalizer._mean"], state["obs_normalizer._std"]
    observations = torch.tensor(json.loads(sys.argv[2])).view(-1, mean.shape[1])
    actions = actor((observations - mean) / (deviation + 0.01))
    print(json.dumps(actions.flatten().tolist()))

    # Training can go on from it.
    optimizer = torch.optim.Adam([std, *actor.parameters(), *critic.parameters()])
    optimizer.load_state_dict(checkpoint["optimizer_state_dict"])
    (actions.sum() + critic(observations).sum() + std.sum()).backward()
    optimizer.step()


if __name__ == "__main__":
    main()
