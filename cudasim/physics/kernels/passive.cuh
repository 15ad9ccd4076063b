// Passive forces: springs, dampers, gravity compensation and the drag of a fluid.
#pragma once
#include "geometry.cuh"
#include "parameters.cuh"
#include "tendons.cuh"
#include "trace.cuh"

// Finds each dof's share of the wrenches on the links.
template <class Forces, class WrenchOn>
FN void projectWrenches(World& w, Forces& forces, WrenchOn wrenchOn) {
  Load* load = w.setup.load;
  each<NLINK>([&](Item link) { load[link].force = wrenchOn(link); });
  team::sync();
  sumUp<6>([&](int link, int k) -> real& { return component(load[link].force, k); });
  eachDof([&](Dof dof) { forces[dof] = addDot(0, w.axis[dof], load[dofs.link[dof]].force); });
  team::sync();
}

FN Spatial liftOn(const World& w, int link) {
  if constexpr (MASSES_VARY) {
    Spatial sum = {};
    eachBodyOn(link, 0, NBODY, [&](int body) { sum = addForceAt(sum, -bodies.gravComp[body] * bodyMass(w, body) * GRAVITY, centredFrame(w, body).position); });
    return sum;
  }
  real mass = linkForces.liftedMass[link];
  return {cross(GRAVITY, mass * w.position[link] + rotate(w.orientation[link], linkForces.liftedMoment[link])), -mass * GRAVITY};
}

// Along each of its principal axes, a body meets a linear and a quadratic resistance.
FN Spatial dragOn(World& w, int link) {
  Spatial sum = {};
  ROLLED for (int body = linkForces.firstFluidBody[link]; body < linkForces.endFluidBody[link]; body++) {
    Frame frame = frameOf(w, fluidBodies, body);
    Spatial velocity = frame.localMotion(w.setup.velocity[link] + Spatial{{}, -WIND});
    Spatial viscous = fluidBodies.viscous[body];
    Spatial inertial = eachTimes(fluidBodies.inertial[body], {eachAbs(velocity.angular), eachAbs(velocity.linear)});
    sum = sum + frame.spatialForce(-1 * eachTimes(viscous + inertial, velocity));
    if constexpr (IMPLICIT_FAST) w.mechanisms.dragSlopes[body] = viscous + 2 * inertial;
  }
  return sum;
}

// The further drag that the link's subtree would meet if each link in it gained motionOf(link).
template <class MotionOf>
FN Spatial extraDrag(const World& w, int link, MotionOf motionOf) {
  Spatial sum = {};
  if constexpr (IMPLICIT_FAST && FLUID_BODIES > 0) {
    int end = linkForces.endFluidBody[link + links.subtreeSize[link] - 1];
    ROLLED for (int body = linkForces.firstFluidBody[link]; body < end; body++) {
      Frame frame = frameOf(w, fluidBodies, body);
      sum = sum + frame.spatialForce(eachTimes(w.mechanisms.dragSlopes[body], frame.localMotion(motionOf(frame.link))));
    }
  }
  return sum;
}

// Call while the links have their velocities. It spoils their loads.
FN void preparePassiveForces(World& w) {
  if constexpr (HAS_GRAVCOMP || FLUID_BODIES > 0) {
    TRACE(rne, passive);
    if constexpr (HAS_GRAVCOMP) projectWrenches(w, w.mechanisms.lift, [&](int link) { return liftOn(w, link); });
    if constexpr (FLUID_BODIES > 0) projectWrenches(w, w.mechanisms.drag, [&](int link) { return dragOn(w, link); });
  }
}

// Sums term(tendon, its Jacobian) over the dof's tendons that have a spring or a damper.
template <class Term>
FN real sumOverPassiveTendons(const World& w, int dof, Term term) {
  real sum = 0;
  ROLLED for (int k = dofForces.firstTendon[dof]; k < dofForces.endTendon[dof]; k++) {
    sum += term(dofTendons.index[k], tendonJacobian(w, dofTendons.index[k], dof));
  }
  return sum;
}

FN real tendonDamping(const World& w, int dof) {
  return sumOverPassiveTendons(w, dof, [](int tendon, real jacobian) { return tendons.damping[tendon] * square(jacobian); });
}

FN real tendonForce(const World& w, int tendon) {
  real length = tendonLength(w, tendon);
  real stretch = length - clamp(length, tendons.slackFrom[tendon], tendons.slackTo[tendon]);
  return -tendons.stiffness[tendon] * stretch - tendons.damping[tendon] * tendonVelocity(w, tendon);
}

FN real passiveForce(const World& w, int dof) {
  const real* q = w.qpos + dofs.qpos[dof];
  real stretch = q[0] - dofForces.springRest[dof];
  if (HAS_QUATERNION_SPRING && dofs.inQuaternion[dof]) {
    stretch = dot(dofs.axis[dof], rotationVector(inverse(dofForces.springOrientation[dof]) * loadQuat(q)));
  }
  real force = -dofForces.stiffness[dof] * stretch - dofForces.damping[dof] * w.qvel[dof];
  if (NTENDON > 0) force += sumOverPassiveTendons(w, dof, [&](int tendon, real jacobian) { return jacobian * tendonForce(w, tendon); });
  if (HAS_GRAVCOMP && !dofForces.actuatorsLift[dof]) force += w.mechanisms.lift[dof];
  if (FLUID_BODIES > 0) force += w.mechanisms.drag[dof];
  return force;
}
