// A ball joint's limit is solved as a frictionless contact that acts on angular motion.
#pragma once
#include "contact_list.cuh"

FN void addBallLimits(World& w, ContactList& contacts) {
  inBatches(BALL_LIMITS, [&](int limit, bool busy) {
    int link = ballLimits.link[limit];
    Vec3 turn = rotationVector(loadQuat(w.qpos + links.firstQpos[link]));
    Touch touch = {ballLimits.angle[limit] - length(turn), {}, -rotate(w.orientation[link], normalize(turn))};
    addTouch(contacts, busy, NPAIR + limit, touch, {});
  });
}
