// A step of physics that leaves in device memory what the sensors' own launches need.
#include "record.cuh"
#include "step.cuh"

FN void recordLinks(World& w, const Constraints& constraints, Record record) {
  team::sync();
  if constexpr (WRENCH_BODIES > 0) prepareWrenches(w);
  else if constexpr (IMUS + PVAS > 0) propagateState(w);
  eachRolled<RECORDED_LINKS>([&](int row) {
    int link = recorded.link[row];
    record.placement(link) = placementOf(w, link);
    if constexpr (IMUS + PVAS > 0) record.motion(link) = motionOf(w, link);
  });
  eachRolled<WRENCH_BODIES>([&](int row) { record.wrench(row) = wrenchOnLink(w, constraints, wrenchMounts.link[row]); });
  team::sync();
}

FN void recordContacts(const ContactList& contacts, Record record) {
  contacts.visit(team::lane(), contacts.touching, TEAM, [&](const Contact& contact) { record.push(&contact - contacts.items) = pushOf(contact); });
  if (team::leader()) record.progress() = {record.progress().steps + 1, contacts.touching};
  team::sync();
}

KERNEL(stepScene, StepArgs, World) {
  loadState(w, args.physics, item);
  copy<NU>(w.ctrl, args.physics.ctrl + (long long)item * NU);
  team::sync();
  Tally tally = {};
  step(w, args.physics, item, tally, [&](const Constraints& constraints) {
    recordLinks(w, constraints, {args.records, item});
    if constexpr (CONTACT_BODIES > 0) recordContacts(constraints.contacts, {args.records, item});
  });
  account(w, args.physics, item, tally);
  storeState(w, args.physics, item);
}
