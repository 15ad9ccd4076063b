// Each sensor as a launch of its own, with a thread for each body, frame or ray of each world.
#include "ray_caster.cuh"
#include "record.cuh"

struct Output {
  Record record;
  int row;
};

template <int ROWS>
FN Output outputOf(const Records& records, unsigned item) { return {{records, item / atLeastOne(ROWS)}, int(item % atLeastOne(ROWS))}; }

FN void put(float* vectors, long long index, Vec3 value) { store(vectors + 3 * index, value); }

// Quaternions are written x, y, z, w.
FN void put(const PoseArrays& out, long long index, Pose pose) {
  float *quat = out.quat + 4 * index, *whole = out.pose + 7 * index;
  put(out.pos, index, pose.position);
  store(quat, pose.orientation.v), quat[3] = pose.orientation.w;
  store(whole, pose.position), store(whole + 3, pose.orientation.v), whole[6] = pose.orientation.w;
}

KERNEL(updateContact, ContactArgs, NoWorkspace) {
  auto [record, row] = outputOf<CONTACT_BODIES>(args.records, item);
  Progress progress = record.progress();
  unsigned steps = progress.steps - args.stepsSeen[item];
  Vec3 force = {};
  UNROLL_ON_GPU(4) for (int contact = 0; contact < progress.contacts; contact++) force = addPush(force, record.push(contact), contactMounts.body[row]);
  long long first = item - row;
  ContactReadings{args.times + first, args.forces + 3 * first, args.history + 3 * CONTACT_HISTORY * first}.track(row, force, steps * TIMESTEP);
  args.stepsSeen[item] = progress.steps;
}

KERNEL(updateFrameTransformer, TransformerArgs, NoWorkspace) {
  auto [record, row] = outputOf<TARGET_FRAMES>(args.records, item);
  Placement source = record.mounted(sourceMounts, 0), target = record.mounted(targetMounts, row);
  put(args.targetsInSource, item, relativeTo(source, target));
  put(args.targets, item, inWorld(target));
  if (row == 0) put(args.source, record.world, inWorld(source));
}

KERNEL(updateImu, ImuArgs, NoWorkspace) {
  auto [record, row] = outputOf<IMUS>(args.records, item);
  Imu imu = readImu(record.mounted(imuMounts, row), record.motion(imuMounts.link[row]));
  put(args.angVel, item, imu.angularVelocity);
  put(args.linAcc, item, imu.linearAcceleration);
}

KERNEL(updatePva, PvaArgs, NoWorkspace) {
  auto [record, row] = outputOf<PVAS>(args.records, item);
  Pva pva = readPva(record.mounted(pvaMounts, row), record.motion(pvaMounts.link[row]));
  put(args.poses, item, pva.pose);
  put(args.projectedGravity, item, pva.gravityDirection);
  put(args.linVel, item, pva.velocity.linear), put(args.angVel, item, pva.velocity.angular);
  put(args.linAcc, item, pva.acceleration.linear), put(args.angAcc, item, pva.acceleration.angular);
}

KERNEL(updateJointWrench, WrenchArgs, NoWorkspace) {
  auto [record, row] = outputOf<WRENCH_BODIES>(args.records, item);
  Spatial wrench = readJointWrench(record.placement(wrenchMounts.link[row]), record.wrench(row));
  put(args.force, item, wrench.linear);
  put(args.torque, item, wrench.angular);
}

KERNEL(updateRayCaster, RayArgs, NoWorkspace) {
  auto [record, ray] = outputOf<RAYS>(args.records, item);
  put(args.hits, item, castRay(inWorld(record.mounted(casterMounts, 0)), ray, args.heights));
}
