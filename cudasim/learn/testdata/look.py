"""look.py CHECKPOINT loads a checkpoint with convolutions, and prints its mean actions on the images that it reads."""

import json
import sys

import torch
from act import mlp
from torch import nn


def main() -> None:
    checkpoint, images = torch.load(sys.argv[1], weights_only=True), json.load(sys.stdin)
    state, settings = checkpoint["actor_state_dict"], checkpoint["infos"]["simbench"]["agent"]
    encoder, channels = nn.Sequential(), images["shape"][1]
    for outputs, kernel, stride in json.loads(settings["convolutions"]):
        encoder, channels = encoder.extend([nn.Conv2d(channels, outputs, kernel, stride), nn.ReLU()]), outputs
    nn.ModuleDict({"policy": encoder}).load_state_dict({key.removeprefix("cnns."): value for key, value in state.items() if key.startswith("cnns.")})
    features = encoder(torch.tensor(images["pixels"]).view(images["shape"])).flatten(1)
    print(json.dumps(mlp(state)(features).flatten().tolist()))


if __name__ == "__main__":
    main()
