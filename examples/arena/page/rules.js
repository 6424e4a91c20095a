// The part of rules.go that a page predicts.

import { Character, Shape, Vehicle } from "@scree3d/scree";
import { Vector3 } from "three";

/** @import { Body, Vec3, World } from "@scree3d/scree" */
/** @typedef {{ ahead: number, left: number, aim: Vec3, jump: boolean, fire: boolean, board: boolean }} Input */

const walkSpeed = 6;
const jumpSpeed = 5;
const rocketSpeed = 30;
export const muzzleHeight = 1.5;

/** @type {Shape | undefined} */
let rocketShape;

/** @param {Input} input */
export function writeInput({ ahead, left, aim, jump, fire, board }) {
  const bytes = Uint8Array.of(ahead, left, 0, 0, 0, 0, 0, 0, Number(jump), Number(fire), Number(board));
  const view = new DataView(bytes.buffer);
  [aim.x, aim.y, aim.z].forEach((part, i) => view.setInt16(2 + 2 * i, part * 32767, true));
  return bytes;
}

/** Returns the character or the car among a player's own bodies. @param {Body[]} own */
export function avatarOf(own) {
  return own.find((body) => body.name() !== "rocket");
}

/** Plays an input from its bytes, and so just as the server will. @param {Body} avatar @param {Uint8Array} bytes */
export function play(avatar, bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const [ahead, left, jump, fire] = [view.getInt8(0), view.getInt8(1), bytes[8], bytes[9]];
  const aim = new Vector3(view.getInt16(2, true), view.getInt16(4, true), view.getInt16(6, true)).normalize();

  Vehicle.of(avatar)?.drive({ throttle: ahead, steer: left, brake: jump });
  const walker = Character.of(avatar);
  walker?.walk(new Vector3(aim.x * ahead + aim.z * left, 0, aim.z * ahead - aim.x * left).setLength(walkSpeed));
  if (jump) walker?.jump(jumpSpeed);

  if (fire) {
    const { x, y, z } = avatar.pose().position;
    const rocket = avatar.world().add((rocketShape ??= Shape.sphere(0.15)), {
      local: true, name: "rocket", position: { x, y: y + muzzleHeight, z }, velocity: aim.setLength(rocketSpeed),
      mass: 2, gravityScale: 0, userData: avatar.userData(),
    });
    avatar.world().ignore(rocket, avatar, true);
  }
}

/** Removes the rockets that have struck. What they break is the server's to say. @param {World} world */
export function burstRockets(world) {
  for (const body of world.events().hits.flatMap(({ a, b }) => [a, b])) {
    if (body?.valid() && body.name() === "rocket") world.remove(body);
  }
}
