// The keyboard and the mouse.

import { writeInput } from "./rules.js";

const reloadTicks = 30;

/** @type {Set<string>} the keys that are down, and those that went down since the last tick, however briefly */
const held = new Set();
/** @type {Set<string>} */
const struck = new Set();
let yaw = Math.PI;
let pitch = 0;
let reloading = 0;

/** @param {string} key */
function press(key) {
  if (!held.has(key)) struck.add(key);
  held.add(key);
}

/** @param {number} left @param {number} up in radians */
function turn(left, up) {
  yaw += left;
  pitch = Math.min(Math.max(pitch + up, -1.2), 1.2);
}

addEventListener("keydown", ({ code }) => press(code));
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());
addEventListener("mousedown", () => (document.pointerLockElement ? press("KeyF") : document.body.requestPointerLock()));
addEventListener("mouseup", () => held.delete("KeyF"));
addEventListener("mousemove", ({ movementX, movementY }) => document.pointerLockElement && turn(-movementX / 400, -movementY / 400));

/** @returns {import("@scree3d/scree").Vec3} */
export function aim() {
  return { x: Math.sin(yaw) * Math.cos(pitch), y: Math.sin(pitch), z: Math.cos(yaw) * Math.cos(pitch) };
}

/** Returns the input for one tick. */
export function readControls() {
  const down = (/** @type {string} */ key) => held.has(key) || struck.has(key);
  const axis = (/** @type {string} */ plus, /** @type {string} */ minus) => Number(down(plus)) - Number(down(minus));
  turn(axis("ArrowLeft", "ArrowRight") / 40, axis("ArrowUp", "ArrowDown") / 80);
  const fire = --reloading <= 0 && down("KeyF");
  if (fire) reloading = reloadTicks;
  const input = writeInput({ ahead: axis("KeyW", "KeyS"), left: axis("KeyA", "KeyD"), aim: aim(), jump: down("Space"), fire, board: struck.has("KeyE") });
  struck.clear();
  return input;
}
