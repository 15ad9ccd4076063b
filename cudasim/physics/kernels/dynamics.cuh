// The smooth dynamics: inertia, gravity, springs, dampers and actuators.
#pragma once
#include "actuators.cuh"
#include "passive.cuh"

// The inertia of a row of a table of masses, which the link carries.
template <class Masses>
FN Inertia placeInertia(const World& w, int link, const Masses& masses, int row) {
  Quat axes = w.orientation[link] * masses.principalAxes[row];
  Vec3 moments = masses.moments[row];
  Vec3 centre = pointOn(w, link, masses.centre[row]);
  real mass = masses.mass[row];
  Vec3 moment = mass * centre;
  // The three principal axes' outer products sum to the identity, so two of them are enough.
  Vec3 x = firstAxis(axes), y = secondAxis(axes);
  real isotropic = moments.z + dot(moment, centre);
  Symmetric3 tensor = addOuter({isotropic, isotropic, isotropic}, -moment, centre);
  tensor = addOuter(addOuter(tensor, (moments.x - moments.z) * x, x), (moments.y - moments.z) * y, y);
  return {tensor, moment, mass};
}

FN Inertia linkInertia(const World& w, int link) {
  if constexpr (MASSES_VARY) return inertiaOfBodies(w, link);
  else return placeInertia(w, link, links, link);
}

// The force that gives a moving inertia an acceleration.
FN Spatial inertialForce(Inertia inertia, Spatial velocity, Spatial acceleration) {
  return inertia * acceleration + crossForce(velocity, inertia * velocity);
}

// What a link's joint adds to its acceleration at zero qacc.
FN Spatial jointBias(const World& w, int link) {
  Spatial own = w.setup.velocity[link];
  // A free joint turns about axes that its own translation carries along.
  Spatial carrier = HAS_FREE && links.type[link] == FREE ? Spatial{{}, own.linear} : w.setup.velocity[links.parent[link]];
  return crossMotion(carrier, own);
}

// Leaves in each load the link's acceleration at zero qacc, with gravity as a rising world.
FN void biasAccelerations(World& w) {
  Load* load = w.setup.load;
  each<NLINK>([&](Item link) { load[link].force = link == 0 ? Spatial{{}, -GRAVITY} : jointBias(w, link); });
  team::sync();
  auto at = [&](int link, int k) -> real& { return component(load[link].force, k); };
  sumDown<6>(at, [&](int link, int k, real sum) { return sum + at(link, k); });
}

// Recursive Newton-Euler at qacc, and composite inertias: each load becomes its subtree's.
FN void inverseDynamics(World& w) {
  Load* load = w.setup.load;
  biasAccelerations(w);
  each<NLINK>([&](Item link) {
    Inertia inertia = linkInertia(w, link);
    load[link].force = lessExternal(w, inertialForce(inertia, w.setup.velocity[link], load[link].force + w.acceleration[link]), link);
    load[link].inertia = inertia;
  });
  team::sync();
  sumUp<LOAD_COMPONENTS>([&](int link, int k) -> real& { return component(load[link], k); });
}

// The diagonal of the damping that the integrator treats implicitly, times the timestep.
FN real implicitDamping(const World& w, int dof, Actuation drive) {
  return TIMESTEP * (dofForces.damping[dof] + (IMPLICIT_FAST ? drive.damping + tendonDamping(w, dof) : 0));
}

// The equation of motion, a row for each dof. The mass matrix is never stored: its entry for a
// dof and an ancestor is the one's momentum dotted with the other's axis.
struct Dynamics {
  PerDof<Spatial> momentum;       // of the dof's subtree, at unit rate
  PerDof<real> gradient;         // M qacc minus all forces: zero at the solution
  PerDof<real> implicitDamping;
};

FN void smoothDynamics(World& w, Dynamics& dynamics) {
  preparePassiveForces(w);
  prepareActuators(w);
  inverseDynamics(w);
  eachDof([&](Dof dof) {
    const Load& load = w.setup.load[dofs.link[dof]];
    Spatial axis = w.axis[dof];
    Actuation drive = actuation(w, dof);
    dynamics.momentum[dof] = load.inertia * axis;
    dynamics.gradient[dof] = addDot(armatureOf(w, dof) * w.qacc[dof] - passiveForce(w, dof) - drive.force, axis, load.force);
    dynamics.implicitDamping[dof] = implicitDamping(w, dof, drive);
  });
  team::sync();
}
