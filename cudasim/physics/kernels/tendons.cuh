// Tendons. A fixed one is a sum of terms, and a spatial one a sum of spans.
#pragma once
#include "frames.cuh"

// Call after kinematics and propagateState, and before the functions below.
FN void placeTendons(World& w) {
  eachRolled<TENDON_SPANS>([&](int span) {
    int first = tendonSpans.firstLink[span], second = tendonSpans.secondLink[span];
    Vec3 from = pointOn(w, first, tendonSpans.firstPoint[span]), to = pointOn(w, second, tendonSpans.secondPoint[span]);
    Vec3 stretch = to - from + originShift(w, second, first), direction = tendonSpans.scale[span] * normalize(stretch);
    Vec3 parting = pointVelocity(w.setup.velocity[second], to) - pointVelocity(w.setup.velocity[first], from);
    w.mechanisms.spans[span] = {{from, to}, direction, dot(direction, stretch), dot(direction, parting)};
  });
  if constexpr (TENDON_SPANS > 0) team::sync();
}

template <class OfTerm, class OfSpan>
FN real sumOverTendon(const World& w, int tendon, OfTerm ofTerm, OfSpan ofSpan) {
  real sum = 0;
  if constexpr (TENDON_TERMS > 0) {
    ROLLED for (int k = tendons.firstTerm[tendon]; k < tendons.endTerm[tendon]; k++) sum += tendonTerms.coefficient[k] * ofTerm(k);
  }
  if constexpr (TENDON_SPANS > 0) {
    ROLLED for (int k = tendons.firstSpan[tendon]; k < tendons.endSpan[tendon]; k++) sum += ofSpan(k, w.mechanisms.spans[k]);
  }
  return sum;
}

FN real tendonLength(const World& w, int tendon) {
  return sumOverTendon(w, tendon, [&](int k) { return w.qpos[tendonTerms.qpos[k]]; }, [](int, const Span& span) { return span.length; });
}

FN real tendonVelocity(const World& w, int tendon) {
  return sumOverTendon(w, tendon, [&](int k) { return w.qvel[tendonTerms.dof[k]]; }, [](int, const Span& span) { return span.velocity; });
}

// The derivative of a tendon's length by a dof.
FN real tendonJacobian(const World& w, int tendon, int dof) {
  return sumOverTendon(w, tendon, [&](int k) { return real(tendonTerms.dof[k] == dof); }, [&](int k, const Span& span) {
    bool movesFirst = dofMoves(dof, tendonSpans.firstLink[k]), movesSecond = dofMoves(dof, tendonSpans.secondLink[k]);
    real rate = dot(span.direction, pointVelocity(w.axis[dof], span.ends[movesSecond]));
    return movesFirst == movesSecond ? 0 : movesSecond ? rate : -rate;
  });
}
