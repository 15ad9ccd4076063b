// MuJoCo's soft constraints: how solref and solimp turn a violation into a spring and a weight.
#pragma once
#include "sizes.cuh"

// The impedance, from 0 to 1, at a depth inside the margin.
FN real impedance(int softness, real depth) {
  real x = lesser(depth * softnesses.inverseWidth[softness], 1);
  real midpoint = softnesses.midpoint[softness], power = softnesses.power[softness];
  bool rising = x <= midpoint;
  real span = rising ? midpoint : 1 - midpoint, along = rising ? x : 1 - x;
  // A power of 1 is apart, since the GPU's pow gives NaN for 0 to the 0.
  real curve = along * (ONLY_QUADRATIC_IMPEDANCE ? along / span : power == 1 ? 1 : pow(along / span, power - 1));
  real low = softnesses.minImpedance[softness];
  return low + (rising ? curve : 1 - curve) * (softnesses.maxImpedance[softness] - low);
}

struct Softened {
  real weight;
  real stiffness, damping;  // the residual's share from a unit of position, and of velocity
};

FN Softened soften(int softness, real depth, real inverseWeight) {
  real d = impedance(softness, depth);
  return {d / greater((1 - d) * inverseWeight, MIN_VALUE), softnesses.stiffness[softness] * d, softnesses.damping[softness]};
}
