// The objects that stand for Go's: one for each, so that they compare with === and serve as keys.

import { afterCall, connected, engine } from "./channel.js";

/** @typedef {{ number: number, owner: Handle | undefined, parts: Set<Handle> | undefined, weedAt: number }} Link */
/** @typedef {{ prototype: any, name: string }} Class */

export const link = Symbol("link");

/** @type {(WeakRef<Handle> | undefined)[]} by number */
const known = [];

/** @type {FinalizationRegistry<{ number: number, ref: WeakRef<Handle> }>} */
const collected = new FinalizationRegistry(({ number, ref }) => {
  // The number may since have been freed, or have got a new object.
  if (known[number] === ref) release(number);
});

/** @param {number} number */
function release(number) {
  known[number] = undefined;
  if (connected()) engine().release(number);
}

// No constructor calls this one: each returns the object that wrap makes.
export class Handle {
  /** @type {Link} */
  [link] = { number: 0, owner: undefined, parts: undefined, weedAt: 0 };

  constructor() {
    throw new TypeError(`a ${new.target.name} cannot be made with new`);
  }

  free() {
    const own = this[link];
    if (own.number === 0) return;
    if (own.parts) {
      // Stale parts have left the set, and yet keep the world alive in Go.
      for (const ref of known) {
        const part = ref?.deref();
        if (part?.[link].owner === this) part.free();
      }
    }
    own.owner?.[link].parts?.delete(this);
    release(own.number);
    own.number = 0;
    own.owner = own.parts = undefined;
  }
}

if ("dispose" in Symbol) {
  Object.defineProperty(Handle.prototype, /** @type {symbol} */ (Symbol.dispose), { value: Handle.prototype.free });
}

/** @type {Class} */
let Owner;

/** @param {Class} World */
export function setOwnerClass(World) {
  Owner = World;
}

/**
 * Returns the object for a number. One that is part of a world lives as long as the world does, or until it is stale.
 * @param {Class} Type
 * @param {number} number
 * @param {number} ownerNumber
 * @returns {Handle}
 */
export function wrap(Type, number, ownerNumber) {
  let handle = known[number]?.deref();
  if (!handle) {
    handle = /** @type {Handle} */ (Object.create(Type.prototype));
    Object.defineProperty(handle, link, { value: { number, owner: ownerNumber ? wrap(Owner, ownerNumber, 0) : undefined, parts: undefined, weedAt: 0 } });
    const ref = (known[number] = new WeakRef(handle));
    collected.register(handle, { number, ref });
  }
  const world = handle[link].owner?.[link];
  if (world) {
    world.parts ??= new Set();
    world.parts.add(handle);
    if (world.parts.size > world.weedAt) {
      world.weedAt = Infinity;
      afterCall(() => weed(world));
    }
  }
  return handle;
}

/** @param {Link} world lets go of its stale parts, which then live only while the program holds them */
function weed(world) {
  for (const part of world.parts ?? []) {
    if (/** @type {{ valid?: () => boolean }} */ (part).valid?.() === false) world.parts?.delete(part);
  }
  world.weedAt = 2 * (world.parts?.size ?? 0) + 256;
}
