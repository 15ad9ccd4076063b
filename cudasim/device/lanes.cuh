// A GPU's team on the CPU, so that its logic can be tested without a GPU.
//
// Each lane is a coroutine, which runs until the next exchange. Lanes take their turns in
// ascending order for one item and in descending order for the next, so a missing sync shows as a
// wrong result. The workspace starts as NaN. Lanes that reach different exchanges end the process.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

namespace lanes {
enum Meeting { SYNC, BALLOT, SHUFFLE, END };

struct Team {
  static constexpr long STACK_BYTES = 1 << 20;
  using Place = void* [5];

  int lane;
  Place scheduler, places[TEAM];
  Meeting meetings[TEAM];
  // A lane may offer its next value while others still read the last, so two sets take turns.
  unsigned long long offers[2][TEAM];
  int turn;
  void (*body)(void*);
  void* closure;
  char stacks[TEAM][STACK_BYTES];
};

inline thread_local Team* current;

__attribute__((noinline)) inline void jump(void** to) { __builtin_longjmp(to, 1); }

__attribute__((noinline)) inline void switchTo(void** to, void** from) {
  if (__builtin_setjmp(from) == 0) jump(to);
}

// Returns what all lanes have offered.
__attribute__((noinline)) inline const unsigned long long* meet(Meeting meeting, unsigned long long offer) {
  Team& t = *current;
  int turn = t.turn;
  t.meetings[t.lane] = meeting, t.offers[turn][t.lane] = offer;
  switchTo(t.scheduler, t.places[t.lane]);
  return t.offers[turn];
}

inline void live() {
  while (true) meet(END, 0), current->body(current->closure);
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
  t.body = [](void* closure) { (*static_cast<decltype(work)*>(closure))(); }, t.closure = &work, t.turn = 0;
  for (t.lane = 0; t.lane < TEAM; t.lane++) start(t);
  for (item = first; item < last; item++) {
    memset(static_cast<void*>(&w), 0xff, sizeof w);
    do {
      t.turn ^= 1;
      for (int k = 0; k < TEAM; k++) t.lane = item % 2 == 0 ? k : TEAM - 1 - k, switchTo(t.places[t.lane], t.scheduler);
      for (Meeting meeting : t.meetings) {
        if (meeting != t.meetings[0]) fprintf(stderr, "the lanes of item %d reached different exchanges\n", item), abort();
      }
    } while (t.meetings[0] != END);
  }
  delete current;
}
}  // namespace lanes

namespace team {
FN int lane() { return lanes::current->lane; }
FN void sync() { lanes::meet(lanes::SYNC, 0); }

FN unsigned ballot(bool yes) {
  const unsigned long long* votes = lanes::meet(lanes::BALLOT, yes);
  unsigned bits = 0;
  for (int lane = 0; lane < TEAM; lane++) bits |= votes[lane] << lane;
  return bits;
}

template <class T>
FN T broadcast(T value, int from) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  memcpy(&value, lanes::meet(lanes::SHUFFLE, bits) + (from & (TEAM - 1)), sizeof value);
  return value;
}
}  // namespace team
