// Running means and variances, summed in a fixed order.
#pragma once
#include "policy.cuh"

// An item is one column of one chunk of rows.
KERNEL(sumColumns, MomentsArgs, NoWorkspace) {
  int column = item % args.columns, first = item / args.columns * MOMENT_ROWS;
  double sum = 0, squares = 0;
  UNROLL_ON_GPU(8) for (int row = first + team::lane(); row < first + MOMENT_ROWS && row < args.rows; row += TEAM) {
    double x = clip(args.data[(args.order ? args.order[row] : row) * (Index)args.columns + column], args.clip);
    sum += x, squares += x * x;
  }
  sum = team::sum(sum), squares = team::sum(squares);
  if (team::leader()) args.partials[item] = {sum, squares};
}

// Merges a column's chunks into its moments. Advantages start afresh, with the sample deviation.
KERNEL(mergeMoments, MomentsArgs, NoWorkspace) {
  double sum = 0, squares = 0;
  for (int chunk = team::lane(); chunk * MOMENT_ROWS < args.rows; chunk += TEAM) {
    sum += args.partials[chunk * args.columns + item].sum, squares += args.partials[chunk * args.columns + item].squares;
  }
  double n = args.rows, mean = team::sum(sum) / n, variance = fmax(0.0, team::sum(squares) / n - mean * mean);
  if (!team::leader()) return;
  Moments& m = args.into[item];
  if (args.ofAdvantages) {
    m.centre = mean, m.inverseScale = 1 / (sqrt(variance * n / (n - 1)) + 1e-8);
    return;
  }
  double share = n / (m.count + n), shift = mean - m.mean;
  m.variance += share * (variance - m.variance + (1 - share) * shift * shift);
  m.mean += share * shift, m.count += n;
  m.centre = m.mean, m.inverseScale = 1 / (sqrt(m.variance + EPSILON_INSIDE) + EPSILON_OUTSIDE);
}

KERNEL(normalizeInPlace, MomentsArgs, NoWorkspace) {
  eachOfGroup(item, args.rows, [&](Item, Index row) { args.data[row] = clip(standardize(args.data[row], *args.into), NORMALIZED_CLIP); });
}
