// From partial gradients to new parameters: the sum, its clipping, the learning rate and Adam.
#pragma once
#include "loss.cuh"

// The parameters are each net's weights and then the deviations', in blocks of a quad for each lane.
constexpr int NET_BLOCKS = NET_SIZE / BLOCK, WEIGHT_BLOCKS = NETS * NET_BLOCKS;
constexpr float BETA1 = 0.9f, BETA2 = 0.999f, MAX_LEARNING_RATE = 1e-2f;

KERNEL(beginUpdate, Args, NoWorkspace) {
  for (int i = team::lane(); i < args.minibatches * ACTIONS; i += TEAM) args.sigmas[i] = deviation(args, i % ACTIONS).sigma;
  if (team::leader()) args.progress->iteration++, args.progress->sums = {};
}

// The products leave a gradient for each split of the minibatch's rows. Returns its squares.
FN float sumSplits(const Args& args, int block) {
  const Quad* partials = reinterpret_cast<const Quad*>(args.partialGradients + (Index)(block / NET_BLOCKS) * args.splits * NET_SIZE);
  float squares = 0;
  each<BLOCK / 4>([&](Item i) {
    Quad sum = {};
    UNROLL_ON_GPU(16) for (int split = 0; split < args.splits; split++) {
      Quad part = partials[(Index)split * (NET_SIZE / 4) + block % NET_BLOCKS * (BLOCK / 4) + i];
      UNROLL for (int k = 0; k < 4; k++) sum.at[k] += part.at[k];
    }
    reinterpret_cast<Quad*>(args.gradients)[block * (BLOCK / 4) + i] = sum;
    UNROLL for (float g : sum.at) squares += g * g;
  });
  return team::sum(squares);
}

FN float sumRange(const float* values, int count) {
  float sum = 0;
  UNROLL_ON_GPU(8) for (int i = team::lane(); i < count; i += TEAM) sum += values[i];
  return team::sum(sum);
}

// An item is a block of weights or, after those, a statistic. Each leaves one number in totals:
// a gradient's squares, or a loss.
KERNEL(reduceGradients, Args, NoWorkspace) {
  int statistic = item - WEIGHT_BLOCKS;
  float total = statistic < 0 ? sumSplits(args, item) : sumRange(args.statistics + statistic * groupsOf(args), groupsOf(args));
  if (!team::leader()) return;
  if (statistic >= 0 && statistic < ACTIONS) {
    float gradient = (total - ENTROPY_COEF / (MEAN_ENTROPY ? ACTIONS : 1)) * deviation(args, statistic).logSlope;
    args.gradients[NETS * NET_SIZE + statistic] = gradient;
    total = gradient * gradient;
  }
  args.totals[item] = total;
}

// A policy that has not moved yet, whose divergence is only rounding, leaves the rate alone.
FN float adapted(float rate, float divergence) {
  constexpr float ROUNDING = 1e-6f * ACTIONS;
  if (divergence > 2 * DESIRED_KL) return fmaxf(MIN_LEARNING_RATE, rate / 1.5f);
  if (divergence < DESIRED_KL / 2 && divergence > ROUNDING) return fminf(MAX_LEARNING_RATE, rate * 1.5f);
  return rate;
}

FN float clipFactor(float squares) { return fminf(1, MAX_GRAD_NORM / (sqrtf(squares) + 1e-6f)); }

// Works out the few numbers that every parameter's step needs.
KERNEL(planStep, Args, NoWorkspace) {
  const float* statistics = args.totals + WEIGHT_BLOCKS;
  float actor = sumRange(args.totals, NET_BLOCKS) + sumRange(statistics, ACTIONS);
  float critic = sumRange(args.totals + NET_BLOCKS, WEIGHT_BLOCKS - NET_BLOCKS);
  float entropy = 0;
  each<ACTIONS>([&](Item action) {
    float sigma = deviation(args, action).sigma;
    entropy += 0.5f + LOG_ROOT_TWO_PI + logf(sigma);
    if (KL_PREVIOUS_PASS) args.sigmas[args.minibatch * ACTIONS + action] = sigma;
  });
  entropy = team::sum(entropy) / (MEAN_ENTROPY ? ACTIONS : 1);
  if (!team::leader()) return;

  Progress p = *args.progress;
  float divergence = statistics[DIVERGENCE];
  p.sums = {p.sums.surrogate + statistics[SURROGATE], p.sums.value + statistics[VALUE_LOSS], p.sums.entropy + entropy, p.sums.divergence + divergence};
  p.actorClip = clipFactor(CLIP_APART ? actor : actor + critic), p.criticClip = CLIP_APART ? clipFactor(critic) : p.actorClip;
  if (SCHEDULE_BEFORE_STEP) p.learningRate = adapted(p.learningRate, divergence);
  p.adamSteps++;
  p.stepSize = p.learningRate / -expm1f(p.adamSteps * log1pf(BETA1 - 1));
  p.secondCorrection = 1 / sqrtf(-expm1f(p.adamSteps * log1pf(BETA2 - 1)));
  p.epochDivergence = (args.minibatch == 0 ? 0 : p.epochDivergence) + divergence / args.minibatches;
  if (SCHEDULE_AFTER_STEP) p.learningRate = adapted(p.learningRate, divergence);
  if (SCHEDULE_EACH_EPOCH && args.minibatch == args.minibatches - 1) p.learningRate = adapted(p.learningRate, p.epochDivergence);
  *args.progress = p;
}

// An item is a block of parameters.
KERNEL(adam, Args, NoWorkspace) {
  Progress p = *args.progress;
  float factor = item >= NET_BLOCKS && item < WEIGHT_BLOCKS ? p.criticClip : p.actorClip;
  each<BLOCK / 4>([&](Item i) {
    auto quad = [&](float* array) -> Quad& { return reinterpret_cast<Quad*>(array)[item * (BLOCK / 4) + i]; };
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
