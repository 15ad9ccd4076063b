// Marks on the stages of a step. They are nothing unless instrumented.cu has defined them first.
#pragma once

#ifndef TRACE
// Times the rest of the scope, as a part of the parent. Every lane must reach it.
#define TRACE(parent, name)
// Times the rest of a kernel, as the whole of which all else is a part.
#define TRACE_WORLD(world)
// Heads the statement that is a stage of the step, and traces it. A build may stop after any stage.
#define STAGE(parent, name)
// Ends a step that stops early. It is given the workspace, and what the stages left in registers.
#define STOP_EARLY(...)
#endif
