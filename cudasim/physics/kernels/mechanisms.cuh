// What tendons and actuators keep in a world's workspace, through a whole step.
#pragma once
#include "sizes.cuh"

struct Mechanisms {};
