// Acting, and keeping what happened. A rollout's sample is step * envs + environment.
#pragma once
#include "policy.cuh"

enum Ending { TERMINATED = 1, TIMED_OUT = 2 };

// Calls feed(i, column, input) on a group of environments. One caller for each group keeps what it sees.
template <class Feed>
FN void observe(const Args& args, int group, bool keeps, Feed feed) {
  moveCellsOfGroup<OBSERVATIONS>(
      group, args.envs, [&](int, Index env, int column) { return clip(args.env.observations[env * OBSERVATIONS + column], CLIP_OBSERVATIONS); },
      [&](int i, Index env, int column, float seen) {
        feed(i, column, normalizeObservation(args, seen, column));
        if (TRAINING && keeps && args.step < ROLLOUT) args.observations[(args.step * (Index)args.envs + env) * OBSERVATIONS + column] = seen;
      });
}

FN void actOnMeans(const Args& args, int group, Head head) {
  moveCellsOfGroup<ACTIONS>(
      group, args.envs, [&](int i, Index, int action) { return head(i, action); },
      [&](int, Index env, int action, float mean) { args.env.actions[env * ACTIONS + action] = clip(mean, CLIP_ACTIONS); });
}

FN void explore(const Args& args, int group, Head head) {
  eachOfGroup(group, args.envs, [&](Item i, Index env) {
    Index sample = args.step * (Index)args.envs + env;
    Random random(args.seed, EXPLORATION, env, args.progress->iteration * ROLLOUT + args.step);
    float logProbability = 0;
    for (int action = 0; action < ACTIONS; action++) {
      float mean = head(i, action), sigma = deviation(args, action).sigma, z = random.normal(action);
      logProbability += logDensity(z, sigma);
      args.means[sample * ACTIONS + action] = mean;
      args.actions[sample * ACTIONS + action] = mean + sigma * z;
      args.env.actions[env * ACTIONS + action] = clip(mean + sigma * z, CLIP_ACTIONS);
    }
    args.logProbabilities[sample] = logProbability;
  });
}

FN void keepValues(const Args& args, int group, Head head) {
  eachOfGroup(group, args.envs, [&](Item i, Index env) {
    float value = head(i, VALUE);
    if (VALUE_NORMALIZATION) value = clip(value, NORMALIZED_CLIP) / args.valueMoments->inverseScale + args.valueMoments->centre;
    args.values[args.step * (Index)args.envs + env] = value;
  });
}

FN void addTo(Tally& tally, double x, bool first) {
  tally.sum += x, tally.squares += x * x, tally.peak = first || x > tally.peak ? x : tally.peak;
}

// Takes in the outcome of a step. In training, the finished episodes are those of this rollout.
FN void recordStep(const Args& args, int group, int step) {
  eachOfGroup(group, args.envs, [&](Item, Index env) {
    float reward = args.env.rewards[env];
    int ending = args.env.terminated[env] * TERMINATED + args.env.timedOut[env] * TIMED_OUT;
    EpisodeLog log = args.episodes[env];
    if (TRAINING) {
      args.rewards[step * (Index)args.envs + env] = REWARD_SCALE * reward;
      args.endings[step * (Index)args.envs + env] = ending;
      if (step == 0) log = {log.reward, log.length};
    }
    log.reward += reward, log.length++;
    if (ending != 0) {
      addTo(log.rewards, log.reward, log.finished == 0), addTo(log.lengths, log.length, log.finished == 0);
      log.finished++, log.succeeded += args.env.succeeded[env];
      log.reward = 0, log.length = 0;
    }
    args.episodes[env] = log;
  });
}

KERNEL(record, Args, NoWorkspace) { recordStep(args, item, args.step); }

// Acts on a net's head. Training records the step before here too, which spares it a launch.
FN void respond(const Args& args, int net, int group, Head head) {
  if (!TRAINING) return actOnMeans(args, group, head);
  if (net == ACTOR && args.step < ROLLOUT) explore(args, group, head);
  if (net == CRITIC) keepValues(args, group, head);
  if (net == CRITIC && args.step > 0) recordStep(args, group, args.step - 1);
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
