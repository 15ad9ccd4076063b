// PPO's loss on a minibatch, and its gradient by the networks' outputs.
#pragma once
#include "minibatch.cuh"

// Each group leaves its share of these means, after one for each action's log deviation.
enum Statistic { SURROGATE = ACTIONS, VALUE_LOSS, DIVERGENCE, STATISTICS };

FN void publish(const Args& args, int group, int statistic, float sum) {
  sum = team::sum(sum);
  if (team::leader()) args.statistics[statistic * groupsOf(args) + group] = sum / args.rows;
}

struct Term {
  float loss, slope;
};

// The slope is by the log probability.
FN Term surrogate(float ratio, float advantage) {
  float plain = -advantage * ratio, clipped = -advantage * fminf(fmaxf(ratio, 1 - CLIP), 1 + CLIP);
  return clipped > plain ? Term{clipped, 0} : Term{plain, plain};
}

FN Term valueError(float value, float before, float target) {
  float error = value - target, change = value - before;
  if (VALUE_LOSS_PLAIN || fabsf(change) <= CLIP) return {error * error, 2 * error};
  float clipped = before + copysignf(CLIP, change) - target;
  return VALUE_LOSS_MAX_CLIPPED && error * error > clipped * clipped ? Term{error * error, 2 * error} : Term{clipped * clipped, 0};
}

// KL(old || new) of two normal distributions.
FN float divergence(float oldMean, float oldSigma, float mean, float sigma) {
  float ratio = oldSigma / sigma, shift = (oldMean - mean) / sigma;
  return (ratio * ratio - 1 + shift * shift) / 2 - logf(ratio);
}

FN void differentiateValueLoss(const Args& args, int group, Head head, Head gradients) {
  float losses = 0;
  eachOfGroup(group, args.rows, [&](Item i, Index row) {
    Index sample = sampleOf(args, row);
    Term value = valueError(head(i, VALUE), args.values[sample], args.returns[sample]);
    losses += value.loss, gradients(i, VALUE) = VALUE_COEF * value.slope / args.rows;
  });
  publish(args, group, VALUE_LOSS, losses);
}

FN void differentiatePolicyLoss(const Args& args, int group, Head head, Head gradients) {
  Owned<Index, GROUP> samples;
  Owned<float, GROUP> slopes;
  float surrogates = 0, divergences = 0;
  eachOfGroup(group, args.rows, [&](Item i, Index row) {
    Index sample = samples[i] = sampleOf(args, row);
    float logRatio = -args.logProbabilities[sample];
    for (int action = 0; action < ACTIONS; action++) {
      float mean = head(i, action), sigma = deviation(args, action).sigma;
      logRatio += logDensity((args.actions[sample * ACTIONS + action] - mean) / sigma, sigma);
      if (!KL_SAMPLED) divergences += divergence(args.means[sample * ACTIONS + action], args.sigmas[args.minibatch * ACTIONS + action], mean, sigma);
    }
    if (KL_SAMPLED) divergences += expf(logRatio) - 1 - logRatio;
    Term policy = surrogate(expf(logRatio), standardize(args.advantages[sample], *args.advantageMoments));
    surrogates += policy.loss, slopes[i] = policy.slope;
  });
  publish(args, group, SURROGATE, surrogates), publish(args, group, DIVERGENCE, divergences);

  for (int action = 0; action < ACTIONS; action++) {
    float sigma = deviation(args, action).sigma, byLogSigma = 0;
    eachOfGroup(group, args.rows, [&](Item i, Index) {
      constexpr float SOFT_BOUND = 1.1f;
      float mean = head(i, action), z = (args.actions[samples[i] * ACTIONS + action] - mean) / sigma;
      gradients(i, action) = (slopes[i] * z / sigma + BOUNDS_COEF * 2 * (mean - clip(mean, SOFT_BOUND))) / args.rows;
      byLogSigma += slopes[i] * (z * z - 1);
      if (KL_PREVIOUS_PASS) args.means[samples[i] * ACTIONS + action] = mean;
    });
    publish(args, group, action, byLogSigma);
  }
}

// Writes the columns of the gradient that are the net's, in the rows that exist.
FN void differentiateLoss(const Args& args, int net, int group, Head head, Head gradients) {
  if (net == ACTOR) differentiatePolicyLoss(args, group, head, gradients);
  if (net == CRITIC) differentiateValueLoss(args, group, head, gradients);
}
