// Marks for the event trace. They are nothing unless probe.cuh has defined them first.
#pragma once

#ifndef TRACE
// Times the rest of the scope, as a part of the parent. Every lane must reach it.
#define TRACE(parent, name)
// Heads the statement that is a stage of the step. A probe may stop after any of them.
#define STAGE(parent, name)
// Ends a step that a probe has cut short, with what its stages left in registers.
#define END_PROBE(...)
#endif
