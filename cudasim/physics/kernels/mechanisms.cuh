// What tendons, actuators and passive forces keep in a world's workspace, through a whole step.
#pragma once
#include "sizes.cuh"

// Deals items round the team as each does, but keeps one copy of the code.
template <int N, class Work>
FN void eachRolled(Work work) {
  if constexpr (N > 0) {
    ROLLED for (int i = team::lane(); i < N; i += TEAM) work(i);
  }
}

// A straight stretch of a spatial tendon. Its pulley's ratio is in all but the ends.
struct Span {
  Vec3 ends[2];  // from their trees' origins
  Vec3 direction;
  real length, velocity;
};

// The state of a general actuator.
struct Pull {
  real length, velocity;
  real demand, force;  // before and after the limits
  real damping;        // minus the force's derivative by the velocity
  real actRate;
};

// What a unit of an actuator's force does to its link, and the opposite of what it does to its base.
struct Grip {
  Spatial onLink, onBase;
};

struct Mechanisms {
  Room<float*, (PARAMETERS > 0)> parameters;  // the world's row of those that vary
  Room<Span, TENDON_SPANS> spans;
  Room<Pull, GENERAL_ACTUATORS> pulls;
  Room<Grip, GRIPS> grips;
  Room<real, HAS_GRAVCOMP ? NV : 0> lift;
  Room<real, (FLUID_BODIES > 0 ? NV : 0)> drag;
  Room<Spatial, IMPLICIT_FAST ? FLUID_BODIES : 0> dragSlopes;  // by the velocity along each body's axes
};
