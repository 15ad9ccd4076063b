// The numbers that a plan may let vary by world. Each comes from the world's row of device memory
// if it does, and from the model's tables if not.
#pragma once
#include "frames.cuh"

template <int... KINDS>
constexpr bool VARIES = (... || (PARAMETER_STARTS[KINDS] >= 0));
constexpr bool MASSES_VARY = VARIES<BODY_MASS, BODY_CENTRE, BODY_INERTIA>;

// The numbers of one body or dof, which a kernel may also write. The kind must vary.
template <int KIND>
FN float* parameter(float* row, int index) {
  constexpr int START = PARAMETER_STARTS[KIND], WIDTH = PARAMETER_WIDTHS[KIND];
  return row + (START + WIDTH * index);
}

template <int KIND>
FN float* parameter(const World& w, int index) { return parameter<KIND>(w.mechanisms.parameters[0], index); }

template <int KIND>
FN real parameterOr(const World& w, int index, real compiled, int k = 0) {
  if constexpr (VARIES<KIND>) return parameter<KIND>(w, index)[k];
  else return compiled;
}

FN real armatureOf(const World& w, int dof) { return parameterOr<DOF_ARMATURE>(w, dof, dofs.armature[dof]); }

FN bool isHingeOrSlide(int dof) { return links.dofCount[dofs.link[dof]] == 1; }

// Where the lower (0) or upper (1) limit of a hinge or a slide starts to act.
FN real limitOf(const World& w, int dof, int end, real compiled) {
  if (!VARIES<POSITION_LIMITS> || !isHingeOrSlide(dof)) return compiled;
  return parameter<POSITION_LIMITS>(w, dof)[end] + (end == 0 ? 1 : -1) * dofMargins.margin[dof];
}

FN real frictionBandOf(const World& w, int dof) {
  if constexpr (VARIES<DOF_FRICTION>) return greater(*parameter<DOF_FRICTION>(w, dof), 0) / dofs.frictionWeight[dof];
  else return dofs.frictionBand[dof];
}

FN real limitVelocity(const World& w, int dof, real velocity) {
  if (!VARIES<VELOCITY_LIMIT> || !isHingeOrSlide(dof)) return velocity;
  real most = *parameter<VELOCITY_LIMIT>(w, dof);
  return clamp(velocity, -most, most);
}

// A body's own numbers are known only where some of them vary.
FN real bodyMass(const World& w, int body) { return parameterOr<BODY_MASS>(w, body, bodies.mass[body]); }

// The body's axes, at its centre of mass.
FN Frame centredFrame(const World& w, int body) {
  Frame frame = frameOf(w, bodies, body);
  frame.position = frame.position + frame.outward(VARIES<BODY_CENTRE> ? loadVec3(parameter<BODY_CENTRE>(w, body)) : bodies.centre[body]);
  return frame;
}

FN Symmetric3 bodyTensor(const World& w, int body) {
  if constexpr (!VARIES<BODY_INERTIA>) return bodies.tensor[body];
  const float* t = parameter<BODY_INERTIA>(w, body);
  return {t[0], t[4], t[8], (t[1] + t[3]) / 2, (t[2] + t[6]) / 2, (t[5] + t[7]) / 2};
}

// Calls work on those of the bodies first..end-1 that the link carries.
template <class Work>
FN void eachBodyOn(int link, int first, int end, Work work) {
  ROLLED for (int k = carried.first[link]; k < carried.end[link]; k++) {
    int body = carriedBodies.index[k];
    if (body >= first && body < end) work(body);
  }
}

FN Inertia inertiaOfBodies(const World& w, int link, int first = 0, int end = NBODY) {
  Inertia sum = {};
  eachBodyOn(link, first, end, [&](int body) {
    Frame frame = centredFrame(w, body);
    real mass = bodyMass(w, body);
    Vec3 moment = mass * frame.position;
    // The world's axes as the body has them.
    Vec3 x = firstAxis(inverse(frame.orientation)), y = secondAxis(inverse(frame.orientation)), z = cross(x, y);
    Symmetric3 own = bodyTensor(w, body), t = addOuter(sum.rotational, -moment, frame.position);
    Vec3 ownY = own * y, ownZ = own * z;
    real isotropic = dot(moment, frame.position);
    sum.rotational = {addDot(t.xx + isotropic, x, own * x), addDot(t.yy + isotropic, y, ownY), addDot(t.zz + isotropic, z, ownZ),
                      addDot(t.xy, x, ownY), addDot(t.xz, x, ownZ), addDot(t.yz, y, ownZ)};
    sum.moment = sum.moment + moment, sum.mass += mass;
  });
  return sum;
}

// Takes from the wrench that some bodies need what their external wrenches give them.
FN Spatial lessExternal(const World& w, Spatial wrench, int link, int first = 0, int end = NBODY) {
  if constexpr (VARIES<BODY_WRENCH>) {
    eachBodyOn(link, first, end, [&](int body) {
      const float* given = parameter<BODY_WRENCH>(w, body);
      wrench = wrench + centredFrame(w, body).spatialForce({-loadVec3(given + 3), -loadVec3(given)});
    });
  }
  return wrench;
}
