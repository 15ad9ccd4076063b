// From partial gradients to new parameters: the sum, its clipping, the learning rate and Adam.
#pragma once
#include "loss.cuh"

// This program's nets begin at START among the parameters, the critic's own weights at CRITIC_START,
// and the deviations follow all weights. Gradients are summed in slices, which have the same order.
constexpr int NET_SLICES = NET_SIZE / SLICE;
constexpr float BETA1 = 0.9f, BETA2 = 0.999f, MAX_LEARNING_RATE = 1e-2f;

KERNEL(beginUpdate, Args, NoWorkspace) {
  for (int i = team::lane(); i < args.minibatches * ACTIONS; i += TEAM) args.sigmas[i] = deviation(args, i % ACTIONS).sigma;
  if (team::leader()) args.progress->iteration++, args.progress->sums = {};
}

FN float sumWeights(const Args& args, int slice) {
  int net = slice / NET_SLICES;
  const float* partials = args.partialGradients + (Index)net * args.splits * NET_SIZE;
  return sumSplits<NET_SIZE, SLICE>(partials, args.splits, slice % NET_SLICES, args.gradients + START + net * NET_SIZE);
}

// The count bounds the loop, not the lane's index, so that the loads overlap.
FN float sumRange(const float* values, int count) {
  float sum = 0;
  UNROLL_ON_GPU(16) for (int first = 0; first < count; first += TEAM) sum += first + team::lane() < count ? values[first + team::lane()] : 0;
  return team::sum(sum);
}

FN float sumStatistic(const Args& args, int statistic) { return sumRange(args.statistics + statistic * groupsOf(args), groupsOf(args)); }

// Finds the gradient of an action's deviation, and returns its square.
FN float sumDeviation(const Args& args, int action) {
  float gradient = (sumStatistic(args, action) - ENTROPY_COEF / (MEAN_ENTROPY ? ACTIONS : 1)) * deviation(args, action).logSlope;
  if (team::leader()) args.gradients[DEVIATIONS + action] = gradient;
  return gradient * gradient;
}

// A policy that has not moved yet, whose divergence is only rounding, leaves the rate alone.
FN float adapted(float rate, float divergence) {
  constexpr float ROUNDING = 1e-6f * ACTIONS;
  if (divergence > 2 * DESIRED_KL) return fmaxf(MIN_LEARNING_RATE, rate / 1.5f);
  if (divergence < DESIRED_KL / 2 && divergence > ROUNDING) return fminf(MAX_LEARNING_RATE, rate * 1.5f);
  return rate;
}

// Adapts the learning rate, and works out the size of Adam's step.
FN void planStep(const Args& args) {
  Progress& p = *args.progress;
  float rate = p.learningRate, soFar = args.minibatch == 0 ? 0 : p.epochDivergence, sum = p.sums.divergence;
  unsigned steps = p.adamSteps + 1;
  float divergence = sumStatistic(args, DIVERGENCE);
  team::sync();
  if (!team::leader()) return;
  p.sums.divergence = sum + divergence, p.epochDivergence = soFar + divergence / args.minibatches;
  if (SCHEDULE_BEFORE_STEP) rate = adapted(rate, divergence);
  p.stepSize = rate / -expm1f(steps * log1pf(BETA1 - 1));
  p.secondCorrection = 1 / sqrtf(-expm1f(steps * log1pf(BETA2 - 1)));
  if (SCHEDULE_AFTER_STEP) rate = adapted(rate, divergence);
  if (SCHEDULE_EACH_EPOCH && args.minibatch == args.minibatches - 1) rate = adapted(rate, p.epochDivergence);
  p.learningRate = rate, p.adamSteps = steps;
}

FN void logLosses(const Args& args) {
  float surrogate = sumStatistic(args, SURROGATE), value = sumStatistic(args, VALUE_LOSS), entropy = 0;
  each<ACTIONS>([&](Item action) {
    float sigma = deviation(args, action).sigma;
    entropy += 0.5f + LOG_ROOT_TWO_PI + logf(sigma);
    if (KL_PREVIOUS_PASS) args.sigmas[args.minibatch * ACTIONS + action] = sigma;
  });
  entropy = team::sum(entropy) / (MEAN_ENTROPY ? ACTIONS : 1);
  Losses& sums = args.progress->sums;
  if (team::leader()) sums.surrogate += surrogate, sums.value += value, sums.entropy += entropy;
}

// With the actor, the first two items keep the books, each in its own fields of the progress, and the
// last sum the deviations. The rest sum a slice of weights. Each sum leaves the squares of its gradient.
KERNEL(reduceGradients, Args, NoWorkspace) {
  int slice = ACTOR < 0 ? item : item - 2, action = slice - NETS * NET_SLICES;
  if (slice == -2) return planStep(args);
  if (slice == -1) return logLosses(args);
  float squares = action < 0 ? sumWeights(args, slice) : sumDeviation(args, action);
  if (team::leader()) args.squares[action < 0 ? FIRST_SLICE + slice : WEIGHT_SLICES + action] = squares;
}

FN float clipFactor(float squares) { return fminf(1, MAX_GRAD_NORM / (sqrtf(squares) + 1e-6f)); }

// Every item finds the gradient's norms for itself, which takes less time than a launch would.
// It then steps every ADAM_ITEMS-th block of parameters.
KERNEL(adam, Args, NoWorkspace) {
  Progress p = *args.progress;
  float actor = sumRange(args.squares, CRITIC_SLICE) + sumRange(args.squares + WEIGHT_SLICES, ACTIONS);
  float critic = sumRange(args.squares + CRITIC_SLICE, WEIGHT_SLICES - CRITIC_SLICE);
  for (int block = item; block * BLOCK < DEVIATIONS + ACTIONS; block += ADAM_ITEMS) {
    bool ofCritic = block * BLOCK >= CRITIC_START && block * BLOCK < DEVIATIONS;
    float factor = clipFactor(!CLIP_APART ? actor + critic : ofCritic ? critic : actor);
    each<BLOCK / 4>([&](Item i) {
      auto quad = [&](float* array) -> Quad& { return reinterpret_cast<Quad*>(array)[block * (BLOCK / 4) + i]; };
      Quad gradient = quad(args.gradients), first = quad(args.firstMoments), second = quad(args.secondMoments), parameter = quad(args.parameters);
      UNROLL for (int k = 0; k < 4; k++) {
        float g = factor * gradient.at[k];
        first.at[k] += (1 - BETA1) * (g - first.at[k]);
        second.at[k] += (1 - BETA2) * (g * g - second.at[k]);
        parameter.at[k] -= p.stepSize * first.at[k] / (sqrtf(second.at[k]) * p.secondCorrection + ADAM_EPSILON);
      }
      quad(args.firstMoments) = first, quad(args.secondMoments) = second, quad(args.parameters) = parameter;
    });
  }
}
