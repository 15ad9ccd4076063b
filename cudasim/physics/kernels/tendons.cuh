// Tendons.
#pragma once
#include "world.cuh"

// Call after kinematics and propagateState, and before the functions below.
FN void placeTendons(World&) {}

FN real tendonLength(const World&, int) { return 0; }

// The derivative of a tendon's length by a dof.
FN real tendonJacobian(const World&, int, int) { return 0; }
