// Where sensors leave their values.
#pragma once
#include "frames.cuh"

// Whether the model has a sensor of any of these kinds.
template <int... KINDS>
constexpr bool HAS_SENSOR = (... || (SENSOR_KINDS >> KINDS & 1));

// One sensor's place in its world's sensordata.
struct Reading {
  int kind;
  real cutoff;
  float* values;

  template <int... KINDS>
  FN bool is() const { return (... || (HAS_SENSOR<KINDS> && kind == KINDS)); }

  FN void set(real value, int k = 0) const { values[k] = clamp(value, -cutoff, cutoff); }
  FN void set(Vec3 value) const { set(value.x, 0), set(value.y, 1), set(value.z, 2); }
  FN void set(Quat value) const { store(values, value); }
};

template <class Sensors>
FN Reading readingOf(float* data, const Sensors& sensors, int row) { return {sensors.kind[row], sensors.cutoff[row], data + sensors.address[row]}; }

// Calls read(row, reading) on the lane's share of a family of N sensors.
template <int N, class Sensors, class Read>
FN void eachSensor(float* data, const Sensors& sensors, Read read) {
  eachRolled<N>([&](int row) { read(row, readingOf(data, sensors, row)); });
}
