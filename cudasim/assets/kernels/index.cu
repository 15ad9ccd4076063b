// The bare scatter of joint states, with a thread for each selected world and joint.
#include "team.cuh"
// After the type real.
#include "index.h"

template <class Index>
FN void scatterState(const IndexArgs& args, const Index* worlds, const Index* joints, int item) {
  long long row = (long long)worlds[item / args.joints] * args.joints;
  Index joint = joints[item % args.joints];
  float position = args.position[item], velocity = args.velocity[item];
  float* own = args.outputs + row + joint;
  float* reordered = args.outputs + row + args.order[joint];
  own[0] = position, own[args.size] = velocity;
  own[2 * args.size] = velocity, own[3 * args.size] = 0;  // the previous velocity, and the acceleration
  reordered[4 * args.size] = position, reordered[5 * args.size] = velocity;
}

KERNEL(scatterNarrow, IndexArgs, NoWorkspace) { scatterState(args, args.narrowWorlds, args.narrowJoints, item); }
KERNEL(scatterWide, IndexArgs, NoWorkspace) { scatterState(args, args.wideWorlds, args.wideJoints, item); }
