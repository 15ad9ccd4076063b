// What befalls a robot that follows velocity commands: the commands, pushes and the curriculum.
// One lane does all of it.
#pragma once
#include "environment.cuh"

namespace task {
// The places of a step's random numbers.
enum Draw { COMMAND_X, COMMAND_Y, HEADING, STANDING, PUSH_TIME, PUSH, ROW = PUSH + 2, OFFSET, YAW = OFFSET + 2, VELOCITY, NOISE = VELOCITY + 6 };

FN real between(Random random, int draw, real low, real high) { return (low + high) / 2 + random.within(draw, (high - low) / 2); }

FN int stepsIn(real seconds) { return int(lesser(rint(seconds / CONTROL_PERIOD), 1e9f)); }

FN real headingOf(Quat q) { return atan2(firstAxis(q).y, firstAxis(q).x); }

FN Vec3 commandOf(const Gait& gait) { return {gait.commandX, gait.commandY, 0}; }

FN void drawCommand(Gait& gait, Random random) {
  gait.standing = between(random, STANDING, 0, 1) < COMMANDS_STANDING_SHARE;
  gait.commandX = gait.standing ? 0 : between(random, COMMAND_X, COMMANDS_MIN_X, COMMANDS_MAX_X);
  gait.commandY = gait.standing ? 0 : random.within(COMMAND_Y, COMMANDS_MAX_Y);
  gait.heading = random.within(HEADING, PI);
  gait.stepsToCommand = stepsIn(COMMANDS_PERIOD_S);
}

FN void updateCommand(Gait& gait, Quat orientation, Random random, bool wasReset) {
  if (wasReset || --gait.stepsToCommand <= 0) drawCommand(gait, random);
  real turn = COMMANDS_HEADING_GAIN * wrapAngle(gait.heading - headingOf(orientation));
  gait.commandTurn = gait.standing ? 0 : clamp(turn, -COMMANDS_MAX_TURN, COMMANDS_MAX_TURN);
}

FN void pushIfDue(World& w, Gait& gait, Random random, bool wasReset) {
  if (!wasReset && --gait.stepsToPush > 0) return;
  gait.stepsToPush = stepsIn(between(random, PUSH_TIME, EVENTS_MIN_PUSH_INTERVAL_S, EVENTS_MAX_PUSH_INTERVAL_S));
  if (wasReset) return;
  w.qvel[0] += random.within(PUSH, EVENTS_PUSH_VELOCITY), w.qvel[1] += random.within(PUSH + 1, EVENTS_PUSH_VELOCITY);
}

FN Vec3 spawnOf(const Environment& env, const Gait& gait) { return loadVec3(env.args.gait.spawns + 3 * (gait.row * TILE_COLUMNS + gait.column)); }

// A robot that left its tile gets a harder one, and one that went less than half of the commanded
// way an easier one. This may leave it past the last row.
FN void gradeEpisode(const World& w, const Environment& env, Gait& gait) {
  Vec3 spawn = spawnOf(env, gait);
  real walked = length(Vec3{w.qpos[0] - spawn.x, w.qpos[1] - spawn.y, 0});
  if (walked > TILE_WIDTH / 2) gait.row++;
  else if (walked < length(commandOf(gait)) * EPISODE_LENGTH_S / 2 && gait.row > 0) gait.row--;
}

FN void placeRoot(World& w, const Environment& env, Gait& gait, Random random) {
  if (gait.row == TILE_ROWS) gait.row = int(lesser(between(random, ROW, 0, TILE_ROWS), TILE_ROWS - 1));
  auto draw3 = [&](int first) {
    return EVENTS_RESET_VELOCITY * Vec3{random.within(first, 1), random.within(first + 1, 1), random.within(first + 2, 1)};
  };
  Vec3 offset = {random.within(OFFSET, EVENTS_RESET_OFFSET), random.within(OFFSET + 1, EVENTS_RESET_OFFSET), start.qpos[2]};
  Quat orientation = normalize(turnAbout({0, 0, 1}, random.within(YAW, 3.14f)));
  store(w.qpos, spawnOf(env, gait) + offset), store(w.qpos + 3, orientation);
  store(w.qvel, draw3(VELOCITY)), store(w.qvel + 3, rotate(inverse(orientation), draw3(VELOCITY + 3)));
}
}  // namespace task
