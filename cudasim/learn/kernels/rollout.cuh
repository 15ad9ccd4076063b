// Acting, and keeping what happened. A rollout's sample is step * envs + environment.
#pragma once
#include "policy.cuh"

enum Ending { TERMINATED = 1, TIMED_OUT = 2 };

KERNEL(observe, Args, NoWorkspace) {
  eachCellOfGroup<OBSERVATIONS>(item, args.envs, [&](Index env, int column) {
    float seen = clip(args.env.observations[env * OBSERVATIONS + column], CLIP_OBSERVATIONS);
    if (TRAINING && args.step < ROLLOUT) args.observations[(args.step * (Index)args.envs + env) * OBSERVATIONS + column] = seen;
    feed(args, env, column, normalizeObservation(args, seen, column));
  });
}

KERNEL(actOnMeans, Args, NoWorkspace) {
  eachCellOfGroup<ACTIONS>(item, args.envs, [&](Index env, int action) {
    args.env.actions[env * ACTIONS + action] = clip(args.heads[meanAt(env, action)], CLIP_ACTIONS);
  });
}

// Keeps the value, and before the rollout's end samples an action.
KERNEL(explore, Args, NoWorkspace) {
  eachOfGroup(item, args.envs, [&](Item, Index env) {
    Index sample = args.step * (Index)args.envs + env;
    float value = args.heads[valueAt(args, env)];
    if (VALUE_NORMALIZATION) value = clip(value, NORMALIZED_CLIP) / args.valueMoments->inverseScale + args.valueMoments->centre;
    args.values[sample] = value;
    if (args.step == ROLLOUT) return;

    Random random(args.seed, EXPLORATION, env, args.progress->iteration * ROLLOUT + args.step);
    float logProbability = 0;
    for (int action = 0; action < ACTIONS; action++) {
      float mean = args.heads[meanAt(env, action)], sigma = deviation(args, action).sigma, z = random.normal(action);
      logProbability += logDensity(z, sigma);
      args.means[sample * ACTIONS + action] = mean;
      args.actions[sample * ACTIONS + action] = mean + sigma * z;
      args.env.actions[env * ACTIONS + action] = clip(mean + sigma * z, CLIP_ACTIONS);
    }
    args.logProbabilities[sample] = logProbability;
  });
}

FN void addTo(Tally& tally, double x, bool first) {
  tally.sum += x, tally.squares += x * x, tally.peak = first || x > tally.peak ? x : tally.peak;
}

// Takes in the outcome of a step. In training, the finished episodes are those of this rollout.
KERNEL(record, Args, NoWorkspace) {
  eachOfGroup(item, args.envs, [&](Item, Index env) {
    float reward = args.env.rewards[env];
    int ending = args.env.terminated[env] * TERMINATED + args.env.timedOut[env] * TIMED_OUT;
    EpisodeLog& log = args.episodes[env];
    if (TRAINING) {
      args.rewards[args.step * (Index)args.envs + env] = REWARD_SCALE * reward;
      args.endings[args.step * (Index)args.envs + env] = ending;
      if (args.step == 0) log = {log.reward, log.length};
    }
    log.reward += reward, log.length++;
    if (ending == 0) return;
    addTo(log.rewards, log.reward, log.finished == 0), addTo(log.lengths, log.length, log.finished == 0);
    log.finished++, log.timedOut += (ending & TIMED_OUT) != 0;
    log.reward = 0, log.length = 0;
  });
}

// Generalised advantage estimation.
KERNEL(estimateAdvantages, Args, NoWorkspace) {
  eachOfGroup(item, args.envs, [&](Item, Index env) {
    float advantage = 0, next = args.values[ROLLOUT * (Index)args.envs + env];
    for (int step = ROLLOUT - 1; step >= 0; step--) {
      Index sample = step * (Index)args.envs + env;
      float value = args.values[sample], reward = args.rewards[sample];
      int ending = args.endings[sample];
      if (TIME_OUTS_BOOTSTRAP && ending & TIMED_OUT) reward += GAMMA * value;
      if (TIME_OUTS_NEXT_VALUE && ending == TIMED_OUT) reward += GAMMA * next;
      bool cut = TIME_OUTS_CONTINUE ? ending & TERMINATED : ending;
      advantage = reward - value + (cut ? 0 : GAMMA * (next + LAMBDA * advantage));
      args.advantages[sample] = advantage, args.returns[sample] = advantage + value;
      next = value;
    }
  });
}
