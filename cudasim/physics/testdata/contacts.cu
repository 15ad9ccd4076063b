// Finds the contacts of each world, and writes them out.
#include "collision.cuh"
#include "kinematics.cuh"
#include "contacts.h"

KERNEL(findContacts, ContactArgs, World) {
  loadState(w, args.state, item);
  team::sync();
  kinematics(w);
  ContactList contacts = {w.contacts};
  collide(w, args.state, item, contacts);
  if (team::leader()) {
    args.counts[item] = contacts.touching;
    for (int c = 0; c < contacts.touching && c < FIELD_TOUCHES; c++) {
      const Contact& contact = contacts.items[c];
      float* out = args.contacts + (item * FIELD_TOUCHES + c) * 8;
      out[0] = contact.residual.at[0], out[7] = couplings.firstLink[contact.pair];
      store(out + 1, contact.position + collisionOrigin(w)), store(out + 4, contact.normal);
    }
  }
  contacts.release(args.state);
}
