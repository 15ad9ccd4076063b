// The types of geoms, and products that go component by component.
#pragma once
#include "algebra.cuh"

// Numbered as mjtGeom.
enum GeomType { PLANE, HEIGHT_FIELD, SPHERE, CAPSULE, ELLIPSOID, CYLINDER, BOX, MESH };

FN Vec3 eachTimes(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FN Spatial eachTimes(Spatial a, Spatial b) { return {eachTimes(a.angular, b.angular), eachTimes(a.linear, b.linear)}; }
FN Vec3 eachAbs(Vec3 a) { return {fabs(a.x), fabs(a.y), fabs(a.z)}; }
