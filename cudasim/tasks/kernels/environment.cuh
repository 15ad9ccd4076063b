// What a task's kernel file is written against. It defines, in namespace task:
//
//   act(w, env)                        sets w.ctrl from env.actions
//   sense(w, constraints, env, isLast) reads the physics at the end of each dt, solved but not yet integrated
//   judge(w, env, timedOut)            returns the Outcome, the same in every lane
//   reset(w, env, random)              writes all of w.qpos and w.qvel
//   observe(w, env, wasReset, random)  fills env.observations; its random numbers are those of reset
//
// Each is called by the whole team, with a sync before and after. The task's settings are
// constants in capitals. A custom task may leave parts unwritten: its act finds w.ctrl zero, and
// its reset finds the robot at rest in the start pose.
#pragma once
#include "contact_sensor.cuh"
#include "random.cuh"
#include "step.cuh"
#include "task.h"

// One environment's rows of the device arrays.
struct Environment {
  const EnvArgs& args;
  long long world;
  const float* actions = args.actions + world * NU;
  float* observations = args.observations + world * OBSERVATIONS;
  float* memory = args.memory + world * MEMORY;  // what the task keeps between its calls
  float* contactMemory = args.contacts + world * sensors::CONTACT_MEMORY;
  sensors::ContactReadings contacts = sensors::contactsIn(contactMemory);

  FN Environment(const EnvArgs& args, long long world) : args(args), world(world) {}
};

struct Outcome {
  real reward;
  bool terminated;
};

FN real wrapAngle(real angle) { return angle - 2 * PI * rint(angle / (2 * PI)); }
