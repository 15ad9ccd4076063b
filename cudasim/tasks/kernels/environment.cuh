// What a task's kernel file is written against. It defines, in namespace task:
//
//   act(w, env)                sets w.ctrl from env.actions
//   sense(w, constraints, env) reads the last physics step, solved but not yet integrated
//   judge(w, env)              returns the Outcome, the same in every lane
//   reset(w, env, random)      writes all of w.qpos and w.qvel
//   observe(w, env, wasReset)  fills env.observations
//
// Each is called by the whole team, with a sync before and after. The preset's settings are
// constants in capitals.
#pragma once
#include "random.cuh"
#include "step.cuh"
#include "task.h"

// One environment's rows of the device arrays.
struct Environment {
  const float* actions;
  float* observations;
  float* memory;  // MEMORY numbers that the task keeps between its calls

  FN Environment(const EnvArgs& args, long long world)
      : actions(args.actions + world * NU), observations(args.observations + world * OBSERVATIONS), memory(args.memory + world * MEMORY) {}
};

struct Outcome {
  real reward;
  bool terminated;
};

FN real wrapAngle(real angle) { return angle - 2 * PI * rint(angle / (2 * PI)); }
