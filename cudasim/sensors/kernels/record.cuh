// What a scene's step leaves for the sensors' updates.
#pragma once
#include "contact_sensor.cuh"
#include "inertial_sensors.cuh"
#include "joint_wrench.cuh"
#include "scene.h"

using namespace sensors;

static_assert(sizeof(Placement) == PLACEMENT_REALS * sizeof(real) && sizeof(LinkMotion) == MOTION_REALS * sizeof(real) &&
                  sizeof(Spatial) == WRENCH_REALS * sizeof(real) && sizeof(Push) == PUSH_REALS * sizeof(real),
              "the host sizes the records");

// One world's part. In each array the worlds are neighbours, as they are in an update's threads.
struct Record {
  const Records& all;
  long long world;

  template <class T>
  FN T& at(unsigned char* array, long long row) const { return reinterpret_cast<T*>(array)[row * all.worlds + world]; }

  FN Placement& placement(int link) const { return at<Placement>(all.placements, linkRows.row[link]); }
  FN LinkMotion& motion(int link) const { return at<LinkMotion>(all.motions, linkRows.row[link]); }
  FN Spatial& wrench(int row) const { return at<Spatial>(all.wrenches, row); }
  FN Push& push(int contact) const { return at<Push>(all.pushes, contact); }
  FN Progress& progress() const { return all.progress[world]; }

  template <class Mounts>
  FN Placement mounted(const Mounts& mounts, int row) const { return sensors::mounted(placement(mounts.link[row]), mounts, row); }
};
