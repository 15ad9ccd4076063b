// The smooth dynamics: inertia, gravity, springs, dampers and actuators.
#pragma once
#include "world.cuh"

FN Inertia linkInertia(const World& w, int link) {
  Quat axes = w.orientation[link] * links.principalAxes[link];
  Vec3 moments = links.moments[link];
  Vec3 centre = w.position[link] + rotate(w.orientation[link], links.centre[link]);
  real mass = links.mass[link];
  Vec3 moment = mass * centre;
  // The three principal axes' outer products sum to the identity, so two of them are enough.
  Vec3 x = firstAxis(axes), y = secondAxis(axes);
  real isotropic = moments.z + dot(moment, centre);
  Symmetric3 tensor = addOuter({isotropic, isotropic, isotropic}, -moment, centre);
  tensor = addOuter(addOuter(tensor, (moments.x - moments.z) * x, x), (moments.y - moments.z) * y, y);
  return {tensor, moment, mass};
}

// Leaves in each load the link's acceleration at zero qacc, with gravity as a rising world.
FN void biasAccelerations(World& w) {
  Load* load = w.setup.load;
  each<NLINK>([&](Item link) {
    Spatial own = w.setup.velocity[link];
    // A free joint turns about axes that its own translation carries along.
    Spatial carrier = HAS_FREE && links.type[link] == FREE ? Spatial{{}, own.linear} : w.setup.velocity[links.parent[link]];
    load[link].force = link == 0 ? Spatial{{}, -GRAVITY} : crossMotion(carrier, own);
  });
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
    Spatial velocity = w.setup.velocity[link];
    load[link].force = inertia * (load[link].force + w.acceleration[link]) + crossForce(velocity, inertia * velocity);
    load[link].inertia = inertia;
  });
  team::sync();
  sumUp<LOAD_COMPONENTS>([&](int link, int k) -> real& { return component(load[link], k); });
}

FN real passiveForce(const World& w, int dof) {
  const real* q = w.qpos + dofs.qpos[dof];
  real stretch = q[0] - dofForces.springRest[dof];
  if (HAS_QUATERNION_SPRING && dofs.inQuaternion[dof]) {
    stretch = dot(dofs.axis[dof], rotationVector(inverse(dofForces.springOrientation[dof]) * loadQuat(q)));
  }
  return -dofForces.stiffness[dof] * stretch - dofForces.damping[dof] * w.qvel[dof];
}

struct Actuation {
  real force;
  real damping;  // minus the force's derivative by the dof's velocity
};

FN Actuation actuation(const World& w, int dof) {
  Actuation sum = {};
  for (int k = 0; k < DRIVES_PER_DOF; k++) {
    int drive = k * NV + dof;
    real gear = drives.gear[drive];
    real force = drives.gain[drive] * clamp(w.ctrl[drives.actuator[drive]], drives.minCtrl[drive], drives.maxCtrl[drive]);
    if (HAS_SERVO) force -= gear * (drives.kp[drive] * w.qpos[dofs.qpos[dof]] + drives.kv[drive] * w.qvel[dof]);
    bool saturated = force <= drives.minForce[drive] || force >= drives.maxForce[drive];
    if (HAS_SERVO && !saturated) sum.damping += gear * gear * drives.kv[drive];
    sum.force += gear * clamp(force, drives.minForce[drive], drives.maxForce[drive]);
  }
  sum.force = clamp(sum.force, dofForces.minForce[dof], dofForces.maxForce[dof]);
  return sum;
}

// The equation of motion, a row for each dof. The mass matrix is never stored: its entry for a
// dof and an ancestor is the one's momentum dotted with the other's axis.
struct Dynamics {
  PerDof<Spatial> momentum;       // of the dof's subtree, at unit rate
  PerDof<real> gradient;         // M qacc minus all forces: zero at the solution
  PerDof<real> implicitDamping;  // what the integrator treats implicitly, times the timestep
};

FN void smoothDynamics(World& w, Dynamics& dynamics) {
  inverseDynamics(w);
  eachDof([&](Dof dof) {
    const Load& load = w.setup.load[dofs.link[dof]];
    Spatial axis = w.axis[dof];
    Actuation drive = actuation(w, dof);
    dynamics.momentum[dof] = load.inertia * axis;
    dynamics.gradient[dof] = addDot(dofs.armature[dof] * w.qacc[dof] - passiveForce(w, dof) - drive.force, axis, load.force);
    dynamics.implicitDamping[dof] = TIMESTEP * (dofForces.damping[dof] + (IMPLICIT_FAST ? drive.damping : 0));
  });
  team::sync();
}
