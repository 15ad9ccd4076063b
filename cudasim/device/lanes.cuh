// A GPU's team on the CPU, so that its logic can be tested without a GPU.
//
// Each lane is a coroutine, which runs until the next exchange. Lanes take their turns in
// ascending order for one item and in descending order for the next, and part of a team runs ahead
// as far as it can, so a missing sync shows as a wrong result. The workspace starts as NaN. Lanes
// that reach different exchanges end the process.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

namespace lanes {
enum Purpose { SYNC, BALLOT, SHUFFLE, END };

struct Meeting {
  Purpose purpose;
  int size;
};

struct Team {
  static constexpr long STACK_BYTES = 1 << 20;
  using Place = void* [5];

  int lane;
  Place scheduler, places[TEAM];
  Meeting meetings[TEAM];
  // A lane may offer its next value while others have yet to hear the last.
  unsigned long long offers[TEAM], heard[TEAM], notices[WARPS];
  void (*body)(void*);
  void* closure;
  char stacks[TEAM][STACK_BYTES];
};

inline thread_local Team* current;

__attribute__((noinline)) inline void jump(void** to) { __builtin_longjmp(to, 1); }

__attribute__((noinline)) inline void switchTo(void** to, void** from) {
  if (__builtin_setjmp(from) == 0) jump(to);
}

// Returns what the meeting's lanes have offered.
__attribute__((noinline)) inline const unsigned long long* meet(Meeting meeting, unsigned long long offer) {
  Team& t = *current;
  t.meetings[t.lane] = meeting, t.offers[t.lane] = offer;
  switchTo(t.scheduler, t.places[t.lane]);
  return t.heard + t.lane / meeting.size * meeting.size;
}

inline void live() {
  while (true) meet({END, TEAM}, 0), current->body(current->closure);
}

// The first lane of a meeting at which all have arrived.
inline int fullMeeting(const Team& t, bool ascending) {
  for (int k = 0; k < TEAM; k++) {
    int lane = ascending ? k : TEAM - 1 - k, arrived = 0;
    Meeting meeting = t.meetings[lane];
    if (lane % meeting.size != 0) continue;
    while (arrived < meeting.size && memcmp(&t.meetings[lane + arrived], &meeting, sizeof meeting) == 0) arrived++;
    if (arrived == meeting.size) return lane;
  }
  fprintf(stderr, "the lanes of a team reached different exchanges\n");
  abort();
}

__attribute__((noinline)) inline void start(Team& t) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {t.stacks[t.lane], 0, Team::STACK_BYTES}, context.uc_link = nullptr;
  makecontext(&context, live, 0);
  if (__builtin_setjmp(t.scheduler) == 0) setcontext(&context);
}

template <class Workspace, class Body>
inline void run(Workspace& w, int first, int last, Body body) {
  Team& t = *(current = new Team);
  int item;
  auto work = [&] { body(item); };
  t.body = [](void* closure) { (*static_cast<decltype(work)*>(closure))(); }, t.closure = &work;
  for (t.lane = 0; t.lane < TEAM; t.lane++) start(t);
  for (item = first; item < last; item++) {
    memset(static_cast<void*>(&w), 0xff, sizeof w);
    bool ascending = item % 2 == 0;
    int from = 0;
    do {
      int size = t.meetings[from].size;
      memcpy(t.heard + from, t.offers + from, size * sizeof *t.heard);
      for (int k = 0; k < size; k++) t.lane = from + (ascending ? k : size - 1 - k), switchTo(t.places[t.lane], t.scheduler);
      from = fullMeeting(t, ascending);
    } while (t.meetings[from].purpose != END);
  }
  delete current;
}
}  // namespace lanes

namespace team {
template <int SIZE = TEAM>
FN int lane() { return lanes::current->lane % SIZE; }

template <int SIZE = TEAM>
FN void sync() { lanes::meet({lanes::SYNC, SIZE}, 0); }

template <int SIZE>
FN unsigned ballot(bool yes) {
  const unsigned long long* votes = lanes::meet({lanes::BALLOT, SIZE}, yes);
  unsigned bits = 0;
  for (int lane = 0; lane < SIZE; lane++) bits |= votes[lane] << lane % WARP;
  return bits;
}

FN bool anyOfWarps(bool yes) { return ballot<TEAM>(yes) != 0; }
FN void* noticeboard() { return lanes::current->notices; }

template <int SIZE, class T>
FN T shuffle(T value, int from) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  memcpy(&value, lanes::meet({lanes::SHUFFLE, SIZE}, bits) + (from & (SIZE - 1)), sizeof value);
  return value;
}
}  // namespace team
