// An asset's kernels. Each has a team for each world, but for the check of indices.
#include "computed.cuh"
#include "placing.cuh"
#include "transfers.cuh"
