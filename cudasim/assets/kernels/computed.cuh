// The properties that follow from a world's state, through the physics' own stages.
#pragma once
#include "kinematics.cuh"
#include "members.cuh"
#include "motion_sensors.cuh"

FN void loadMoving(World& w, const State& state, int world) {
  loadState(w, state, world);
  team::sync();
  kinematics(w);
  propagateState(w);
}

// The body's axes, at its origin or at its centre of mass.
FN Frame memberFrame(const World& w, const State& state, int world, int member, bool centred) {
  Frame frame = frameOf(w, members, member);
  if (centred) frame.position = frame.position + frame.outward(localCentre(state, world, member));
  return frame;
}

FN void storeQuantity(const World& w, const ComputeArgs& args, int world, int member, int quantity, float* out) {
  bool centred = quantity == COM_POSE || quantity == COM_VEL || quantity == COM_ACC || quantity == OWN_COM_LIN_VEL;
  Frame frame = memberFrame(w, args.state, world, member, centred);
  Spatial velocity = w.setup.velocity[frame.link];
  Vec3 linear = pointVelocity(velocity, frame.position);
  if (quantity == LINK_POSE || quantity == COM_POSE) {
    Quat orientation = centred ? frame.orientation * localAxes(args.axes, world, member) : frame.orientation;
    store(out, w.origin[links.tree[frame.link]] + frame.position), store(out + 3, orientation.v), out[6] = orientation.w;
  } else if (quantity == LINK_VEL || quantity == COM_VEL) {
    store(out, linear), store(out + 3, velocity.angular);
  } else if (quantity == COM_ACC) {
    Spatial acceleration = linkAcceleration(w, frame.link) + Spatial{{}, GRAVITY};
    store(out, addCross(pointVelocity(acceleration, frame.position), velocity.angular, linear)), store(out + 3, acceleration.angular);
  } else if (quantity == HEADING) {
    Vec3 forward = firstAxis(frame.orientation);
    *out = atan2(forward.y, forward.x);
  } else {
    Vec3 vector = quantity == OWN_ANG_VEL ? velocity.angular : linear;
    store(out, frame.inward(quantity == OWN_GRAVITY ? Vec3{DOWN} : vector));
  }
}

KERNEL(computeBodies, ComputeArgs, World) {
  loadMoving(w, args.state, item);
  eachOf(args.entries, [&](int entry) {
    float* out = args.output + ((long long)item * args.entries + entry) * args.width;
    storeQuantity(w, args, item, args.firstMember + entry, args.first, out);
    if (args.second != NOTHING) storeQuantity(w, args, item, args.firstMember + entry, args.second, out + args.firstWidth);
  });
}

// A floating root turns about the world's axes here, where its free joint takes its own.
FN Spatial columnAxis(const World& w, int column) {
  if (FLOATING && column >= 3 && column < 6) return {{real(column == 3), real(column == 4), real(column == 5)}, {}};
  return w.axis[columns.dof[column]];
}

// The number of columns, which may be divided by even where there are none.
constexpr int SOME_COLUMNS = atLeastOne(COLUMNS);

FN void storeJacobians(const World& w, const ComputeArgs& args, int world) {
  eachOf(MEMBERS * COLUMNS, [&](int i) {
    int member = i / SOME_COLUMNS, column = i % SOME_COLUMNS;
    Frame frame = memberFrame(w, args.state, world, member, args.first == COM_JACOBIAN);
    Spatial axis = dofMoves(columns.dof[column], frame.link) ? columnAxis(w, column) : Spatial{};
    Vec3 linear = pointVelocity(axis, frame.position);
    float* out = args.output + ((long long)world * MEMBERS + member) * 6 * COLUMNS + column;
    UNROLL for (int k = 0; k < 3; k++) out[k * COLUMNS] = component(linear, k), out[(3 + k) * COLUMNS] = component(axis.angular, k);
  });
}

// Call these after inverseDynamics, which leaves each subtree's inertia in its load.
FN real massEntry(const World& w, int row, int column) {
  int upper = columns.dof[row] < columns.dof[column] ? row : column, lower = row + column - upper;
  int link = dofs.link[columns.dof[lower]];
  if (!dofMoves(columns.dof[upper], link)) return 0;
  return addDot(row == column ? armatureOf(w, columns.dof[row]) : 0, columnAxis(w, upper), w.setup.load[link].inertia * columnAxis(w, lower));
}

FN real holdingForce(const World& w, int column) {
  const Inertia& carried = w.setup.load[dofs.link[columns.dof[column]]].inertia;
  return addDot(0, columnAxis(w, column), carried * Spatial{{}, -GRAVITY});
}

KERNEL(computeDynamics, ComputeArgs, World) {
  loadMoving(w, args.state, item);
  if (args.first == LINK_JACOBIAN || args.first == COM_JACOBIAN) return storeJacobians(w, args, item);
  inverseDynamics(w);
  int count = args.first == MASS_MATRIX ? COLUMNS * COLUMNS : COLUMNS;
  float* out = args.output + (long long)item * count;
  eachOf(count, [&](int i) { out[i] = args.first == MASS_MATRIX ? massEntry(w, i / SOME_COLUMNS, i % SOME_COLUMNS) : holdingForce(w, i); });
}
