// All the kernels of training and play.
#include "layers.cuh"
#include "moments.cuh"
#include "optimizer.cuh"
#include "rollout.cuh"
