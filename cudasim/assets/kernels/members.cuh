// The centres of mass of the asset's bodies, in their own frames.
#pragma once
#include "selection.cuh"

FN Vec3 localCentre(const State& state, long long world, int member) {
  if constexpr (!VARIES<BODY_CENTRE>) return members.centre[member];
  else return loadVec3(parameter<BODY_CENTRE>(state.parameters + world * PARAMETERS, members.body[member]));
}

FN Quat localAxes(const Store& axes, int world, int member) {
  const float* xyzw = entryOf(axes, world, member);
  return normalize(Quat{xyzw[3], loadVec3(xyzw)});
}
