// MuJoCo's sensors.
#pragma once
#include "wrench.cuh"

// Reads a solved world, before it moves, into its row of state.sensors.
FN void readSensors(World&, const State&, int, const Constraints&, const Dynamics&) {}
