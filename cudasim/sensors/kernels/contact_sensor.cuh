// The net normal force on bodies, its history, and their times in the air and in contact.
#pragma once
#include "constraints.cuh"
#include "sensor_layout.h"

namespace sensors {
// What a solved contact exerts along its normal on the second body, and the opposite on the first.
struct alignas(16) Push {
  Vec3 force;
  unsigned short first, second;
};

FN Push pushOf(const Contact& contact) {
  return {dot(contact.normal, contactWrench(contact).linear) * contact.normal, couplings.firstBody[contact.pair], couplings.secondBody[contact.pair]};
}

FN Vec3 addPush(Vec3 sum, Push push, int body) { return sum + (real(push.second == body) - real(push.first == body)) * push.force; }

// One world's readings.
struct ContactReadings {
  ContactTimes* times;
  float* forces;   // by body
  float* history;  // by age, the newest first, and then by body

  FN Vec3 force(int row) const { return loadVec3(forces + 3 * row); }
  FN float* past(int row, int age) const { return history + 3 * (age * CONTACT_BODIES + row); }

  // The largest force that the history holds.
  FN real peak(int row) const {
    real most = length(force(row));
    for (int age = 1; age < CONTACT_HISTORY; age++) most = greater(most, length(loadVec3(past(row, age))));
    return most;
  }

  // Takes a body's force, and the time since it last did so.
  FN void track(int row, Vec3 force, real elapsed) const {
    store(forces + 3 * row, force);
    if (elapsed == 0) return;
    for (int age = CONTACT_HISTORY - 1; age > 0; age--) store(past(row, age), loadVec3(past(row, age - 1)));
    if (CONTACT_HISTORY > 0) store(past(row, 0), force);

    ContactTimes t = times[row];
    bool touches = length(force) > CONTACT_THRESHOLD;
    if (touches && t.air > 0) t.lastAir = t.air + elapsed;
    if (!touches && t.contact > 0) t.lastContact = t.contact + elapsed;
    t.air = touches ? 0 : t.air + elapsed;
    t.contact = touches ? t.contact + elapsed : 0;
    times[row] = t;
  }
};

// A task keeps the readings in this many numbers of each world's memory. All zero is a fresh start.
constexpr int CONTACT_MEMORY = CONTACT_BODIES * (4 + 3 * (1 + CONTACT_HISTORY));

FN ContactReadings contactsIn(float* memory) {
  return {reinterpret_cast<ContactTimes*>(memory), memory + 4 * CONTACT_BODIES, memory + 7 * CONTACT_BODIES};
}

// The whole team reads a solved step, with a lane for each body.
FN void trackContacts(const Constraints& constraints, ContactReadings readings, real elapsed) {
  team::sync();
  eachRolled<CONTACT_BODIES>([&](int row) {
    int body = contactMounts.body[row];
    Vec3 force = {};
    constraints.contacts.inTurn(0, constraints.contacts.touching, [&](const Contact& contact) {
      if (couplings.firstBody[contact.pair] == body || couplings.secondBody[contact.pair] == body) force = addPush(force, pushOf(contact), body);
    });
    readings.track(row, force, elapsed);
  });
  team::sync();
}
}  // namespace sensors
