"""Writes one PPO update under each library's rules, by PyTorch's autograd and Adam in float64, with and
without images, and small checkpoints in the layouts of rsl_rl 2 to 4. `make learn-reference` runs it."""

import copy
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence

HERE = Path(__file__).parent
# update_test.go sets the same sizes.
OBSERVATIONS, ACTIONS, HIDDEN, ENVS, STEPS, EPOCHS, MINIBATCHES = 5, 3, (13, 8), 130, 8, 3, 2
SAMPLES = ENVS * STEPS
IMAGE, CRITIC_HIDDEN = (2, 37, 44), (6, 7)
CONVOLUTIONS = {"rsl_rl": [(8, 5, 2), (16, 3, 2), (16, 3, 2)], "rl_games": [(8, 8, 4), (16, 4, 2), (8, 3, 1)]}
GAMMA, LAMBDA, CLIP, RATE, TARGET_KL, ENTROPY_COEF, VALUE_COEF = 0.99, 0.95, 0.2, 8e-3, 0.004, 0.01, 2.0


def scramble(x: int) -> int:
    x = (x + 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def shuffle(epoch: int) -> Tensor:
    """The trainer's permutation for seed 0 in its first update. Any other would do as well."""
    key, half = scramble((scramble(0) + 3) ^ scramble(1 << 32 | epoch)), math.ceil(math.log(SAMPLES, 4))

    def walk(place: int) -> int:
        left, right = divmod(place, 2**half)
        for turn in range(4):
            left, right = right, left ^ scramble((key + 4 * right + turn) % 2**64) % 2**half
        place = left * 2**half + right
        return place if place < SAMPLES else walk(place)

    order = [walk(place) for place in range(SAMPLES)]
    assert sorted(order) == list(range(SAMPLES))
    return torch.tensor(order)


@dataclass
class Running:
    library: str
    mean: Tensor
    variance: Tensor
    count: float = 50

    def scale(self) -> Tensor:
        if self.library == "rl_games":
            return (self.variance + 1e-5).sqrt()
        return self.variance.sqrt() + (0.01 if self.library == "rsl_rl" else 1e-8)

    def __call__(self, x: Tensor, update: bool = False) -> Tensor:
        if update:
            total, shift = self.count + len(x), x.mean(0) - self.mean
            squares = self.variance * self.count + x.var(0, correction=0) * len(x)
            self.variance = (squares + shift**2 * self.count * len(x) / total) / total
            self.mean, self.count = self.mean + shift * len(x) / total, total
        z = (x - self.mean) / self.scale()
        return z if self.library == "rsl_rl" else z.clamp(-5, 5)


def mlp(outputs: int, inputs: int = OBSERVATIONS, hidden: tuple[int, int] = HIDDEN) -> nn.Sequential:
    first, second = hidden
    return nn.Sequential(nn.Linear(inputs, first), nn.ELU(), nn.Linear(first, second), nn.ELU(), nn.Linear(second, outputs))


def with_half_factors(layer: nn.Conv2d, inputs: tuple[Tensor], _: Tensor) -> Tensor:
    """Rounds as the trainer does, or else some ReLUs would fall on the other side. The gradient is not rounded."""
    x, weight = (t + (t.half() - t).detach() for t in (inputs[0], layer.weight))
    return nn.functional.conv2d(x, weight, layer.bias, layer.stride)


def encoder_of(convolutions: list[tuple[int, int, int]]) -> nn.Sequential:
    encoder, channels = nn.Sequential(), IMAGE[0]
    for outputs, kernel, stride in convolutions:
        layer = nn.Conv2d(channels, outputs, kernel, stride)
        layer.register_forward_hook(with_half_factors)
        nn.init.kaiming_uniform_(layer.weight)  # so that the features depend more on the image than on the biases
        encoder, channels = encoder.extend([layer, nn.ReLU()]), outputs
    return encoder.append(nn.Flatten())


def noise_images() -> Tensor:
    """A hash of each pixel's index, which camera_test.go repeats, so that no image is stored."""
    x = np.arange((SAMPLES + ENVS) * math.prod(IMAGE), dtype=np.uint32) * np.uint32(2654435761)
    x = (x ^ x >> 15) * np.uint32(2246822519)
    return torch.from_numpy((x >> 24) / 128 - 1).view(-1, *IMAGE)


def flat(tensors: list[Tensor]) -> Tensor:
    return torch.cat([tensor.detach().flatten() for tensor in tensors])


def advantages_of(library: str, rewards: Tensor, values: Tensor, ended: Tensor, timed_out: Tensor) -> Tensor:
    if library in ("rsl_rl", "rl_games"):
        rewards = rewards + GAMMA * values[:-1] * timed_out
    if library == "sb3":
        rewards = rewards + GAMMA * values[1:] * (timed_out & ~ended)
    alive = ~ended if library == "skrl" else ~(ended | timed_out)
    advantages = torch.zeros(STEPS + 1, ENVS)
    for t in reversed(range(STEPS)):
        advantages[t] = rewards[t] + GAMMA * alive[t] * (values[t + 1] + LAMBDA * advantages[t + 1]) - values[t]
    return advantages[:-1].flatten()


def adapted(rate: float, kl: float, least: float) -> float:
    if kl > 2 * TARGET_KL:
        return max(least, rate / 1.5)
    return min(1e-2, rate * 1.5) if 1e-12 < kl < TARGET_KL / 2 else rate


def standard(x: Tensor) -> Tensor:
    return (x - x.mean()) / (x.std() + 1e-8)


def update(library: str, sees: bool = False) -> dict[str, Tensor]:
    torch.manual_seed(1)
    shared = library in ("rl_games", "skrl")
    encoder, images = encoder_of(CONVOLUTIONS[library] if sees else []), noise_images()
    inputs = encoder(images[:1]).shape[1] if sees else OBSERVATIONS
    actor, critic = mlp(ACTIONS, inputs), mlp(1, hidden=CRITIC_HIDDEN) if sees and not shared else mlp(1, inputs)
    with torch.no_grad():
        actor[4].bias += torch.tensor([1.2, 0, -1.2])  # past rl_games' soft bounds
    if shared:
        critic[0], critic[2] = actor[0], actor[2]
    std = nn.Parameter(torch.tensor([0.5, 0.8, 1.1]) if library == "rsl_rl" else torch.tensor([-0.7, -0.2, 0.1]))
    actors = [std, *actor.parameters(), *encoder.parameters()]
    listed = [*actors, *critic.parameters()]
    optimizer = torch.optim.Adam(dict.fromkeys(listed), lr=RATE, eps=1e-5 if library == "sb3" else 1e-8)
    for p in dict.fromkeys(listed):
        optimizer.state[p] = {"step": torch.tensor(10.0), "exp_avg": 0.01 * torch.randn_like(p), "exp_avg_sq": 1e-5 * (1 + torch.rand_like(p))}
    seen = Running(library, torch.randn(OBSERVATIONS), 0.5 + torch.rand(OBSERVATIONS))
    valued = Running(library, torch.tensor([0.3]), torch.tensor([2.0]))
    out = {"weights": flat(listed), "observation_statistics": flat([seen.mean, seen.variance, seen.scale()])}
    out |= {"value_statistics": flat([valued.mean, valued.variance, valued.scale()])}
    out |= {key: flat([optimizer.state[p][key] for p in listed]) for key in ("exp_avg", "exp_avg_sq")}

    def run(rows: Tensor, learning: bool = False) -> tuple[Normal, Tensor]:
        state = observations[rows] if library == "sb3" or sees else seen(observations[rows], update=learning and shared)
        x = encoder(images[rows]) if sees else state
        return Normal(actor(x), std.clone() if library == "rsl_rl" else std.exp()), critic(x if shared else state).squeeze(-1)

    observations = seen.mean + 1.3 * torch.randn(SAMPLES + ENVS, OBSERVATIONS)
    with torch.no_grad():
        policy, values = run(torch.arange(SAMPLES + ENVS))
        values = values * valued.scale() + valued.mean if shared else values
        actions = policy.sample()
        old_log, old_mean, old_std = policy.log_prob(actions).sum(1), policy.mean.clone(), policy.stddev.clone()
    rewards = 0.3 * (torch.randn(SAMPLES) + actions[:SAMPLES, 0] - observations[:SAMPLES, 1]).view(STEPS, ENVS)
    ended, timed_out = torch.rand(STEPS, ENVS) < 0.1, torch.rand(STEPS, ENVS) < 0.1
    out |= {"observations": observations[:SAMPLES], "actions": actions[:SAMPLES], "means": old_mean[:SAMPLES].clone(), "values": values}
    out |= {"log_probabilities": old_log[:SAMPLES], "rewards": rewards, "endings": ended + 2 * timed_out}

    advantages = advantages_of(library, rewards, values.view(STEPS + 1, ENVS), ended, timed_out)
    out["advantages"], values = advantages, values[:SAMPLES]
    returns = advantages + values
    if shared:
        values, returns = valued(values, update=True), valued(returns, update=True)
    if library != "sb3":
        advantages = standard(advantages)

    losses, group = [], optimizer.param_groups[0]
    for epoch in range(EPOCHS):
        order = {"rsl_rl": shuffle(0), "sb3": shuffle(epoch), "skrl": torch.arange(SAMPLES)}.get(
            library, torch.arange(SAMPLES).view(STEPS, ENVS).T.flatten()
        )
        for rows in order.chunk(MINIBATCHES):
            policy, value = run(rows, learning=epoch == 0)
            log_ratio = policy.log_prob(actions[rows]).sum(1) - old_log[rows]
            ratio, advantage = log_ratio.exp(), standard(advantages[rows]) if library == "sb3" else advantages[rows]
            surrogate = torch.max(-advantage * ratio, -advantage * ratio.clamp(1 - CLIP, 1 + CLIP)).mean()
            plain, clipped = (value - returns[rows]) ** 2, (values[rows] + (value - values[rows]).clamp(-CLIP, CLIP) - returns[rows]) ** 2
            value_loss = {"sb3": plain, "skrl": clipped}.get(library, torch.max(plain, clipped)).mean()
            entropy = policy.entropy().mean() * (1 if library == "skrl" else ACTIONS)
            loss = surrogate + VALUE_COEF * value_loss - ENTROPY_COEF * entropy
            kl = kl_divergence(Normal(old_mean[rows], old_std[rows]), policy).sum(1).mean()
            if library in ("skrl", "sb3"):
                kl = (ratio - 1 - log_ratio).mean()
            if library == "rl_games":
                loss = loss + 0.1 * ((policy.mean.abs() - 1.1).clamp(min=0) ** 2).sum(1).mean()
                old_mean[rows], old_std[rows] = policy.mean.detach(), policy.stddev.detach()
            losses.append([surrogate.item(), value_loss.item(), entropy.item(), kl.item()])

            optimizer.zero_grad()
            loss.backward()
            out["last_gradients"] = flat([p.grad for p in listed])
            for part in [actors, list(critic.parameters())] if library == "rsl_rl" else [group["params"]]:
                nn.utils.clip_grad_norm_(part, 0.3)
            if library == "rsl_rl":
                group["lr"] = adapted(group["lr"], kl.item(), 1e-5)
            optimizer.step()
            if library == "rl_games":
                group["lr"] = adapted(group["lr"], kl.item(), 1e-6)
        if library == "skrl":
            group["lr"] = adapted(group["lr"], float(np.mean(losses[-MINIBATCHES:], 0)[3]), 1e-6)
    print(library, "losses", np.mean(losses, 0), "rate", group["lr"], "clipped", ((ratio - 1).abs() > CLIP).float().mean().item())
    return out | {"new_weights": flat(listed), "losses": torch.tensor(losses).mean(0), "rate": torch.tensor([group["lr"]])}


def old_checkpoints() -> dict[str, Tensor]:
    """One policy in three layouts, and its actions on some observations."""
    torch.manual_seed(2)
    actor, critic = mlp(ACTIONS).float(), mlp(1).float()
    mean, variance = torch.randn(1, OBSERVATIONS).float(), 0.5 + torch.rand(1, OBSERVATIONS).float()
    normalizer = {"_mean": mean, "_var": variance, "_std": variance.sqrt(), "count": torch.tensor(1000)}
    std = torch.ones(ACTIONS).float()

    def under(prefix: str, state: dict[str, Tensor]) -> dict[str, Tensor]:
        return {prefix + key: value for key, value in copy.deepcopy(state).items()}

    joint = under("actor.", actor.state_dict()) | under("critic.", critic.state_dict())
    layouts: dict[int, dict[str, object]] = {
        2: {"model_state_dict": {"std": std} | joint, "obs_norm_state_dict": normalizer},
        3: {"model_state_dict": {"log_std": std.log()} | joint | under("actor_obs_normalizer.", normalizer)},
        4: {
            "actor_state_dict": {"std": std} | under("obs_normalizer.", normalizer) | under("mlp.", actor.state_dict()),
            "critic_state_dict": under("mlp.", critic.state_dict()),
        },
    }
    for version, layout in layouts.items():
        torch.save(layout | {"optimizer_state_dict": {}, "iter": 7, "infos": None}, HERE / f"rsl_rl_{version}.pt")
    observations = torch.randn(4, OBSERVATIONS).float()
    return {"observations": observations, "actions": actor((observations - mean) / (variance.sqrt() + 0.01))}


def main() -> None:
    torch.set_default_dtype(torch.float64)
    files = {library: update(library) for library in ("rsl_rl", "rl_games", "skrl", "sb3")}
    files |= {f"{library}_camera": update(library, sees=True) for library in CONVOLUTIONS}
    for name, arrays in (files | {"actions": old_checkpoints()}).items():
        np.savez_compressed(HERE / f"{name}.npz", **{key: value.detach().flatten().float().numpy() for key, value in arrays.items()})


if __name__ == "__main__":
    main()
