// Runs the stages of a step one by one, and writes what each computed.
#include "step.cuh"
#include "probe.h"

KERNEL(probe, ProbeArgs, World) {
  const State& state = args.state;
  loadState(w, state, item);
  copy<NU>(w.ctrl, state.ctrl + item * NU);
  each<NV>([&](Item dof) { w.qacc[dof] = 0; });
  team::sync();

  kinematics(w);
  each<NLINK>([&](Item link) {
    float* pose = args.poses + (item * NLINK + link) * 7;
    store(pose, w.origin[links.tree[link]] + w.position[link]), store(pose + 3, w.orientation[link]);
  });

  propagateState(w);
  placeTendons(w);
  DofRows dofRows = {};
  Constraints constraints = {{w.contacts}, dofRows};
  collide(w, state, item, constraints.contacts);
  constraints.contacts.shareOut([&](Contact& contact) { contact.slope.at[0] = contact.residual.at[0]; });  // the distance
  prepareConstraints(w, constraints);
  team::sync();
  if (team::leader()) {
    float* out = args.contacts + item * MAX_CONTACTS * 11;
    constraints.contacts.inTurn(0, constraints.contacts.touching, [&](const Contact& contact) {
      out[0] = contact.slope.at[0], out[10] = contact.weight;
      store(out + 1, contact.position + collisionOrigin(w)), store(out + 4, contact.normal), store(out + 7, contact.tangent);
      out += 11;
    });
  }
  constraints.contacts.release(state);

  Dynamics dynamics = {};
  smoothDynamics(w, dynamics);
  PerDof<real> armature = {};
  eachDof([&](Dof dof) {
    args.bias[item * NV + dof] = addDot(0, w.axis[dof], w.setup.load[dofs.link[dof]].force);
    args.passive[item * NV + dof] = passiveForce(w, dof);
    args.actuator[item * NV + dof] = actuation(w, dof).force;
    armature[dof] = dofs.armature[dof];
  });
  team::sync();
  eachBlock([&](Block block) {
    Matrix mass(w, block);
    buildFromTree(w, block, mass, dynamics.momentum, armature);
    eachDofOf(block, [&](Dof i) {
      for (int j = 0; j <= i; j++) {
        float& stored = args.mass[item * (NV * (NV + 1) / 2) + i * (i + 1) / 2 + j] = 0;
        if (j >= block.first) mass.change(j - block.first, i.row, [&](real entry) { return stored = entry, entry; });
      }
    });
  });
}
