// The scene that yard_test.go plays in Go, call for call.

import { Character, Destruct, JointKind, Motion, Shape, Snapshot, Vehicle, World, init } from "../dist/index.js";

const vec = (x, y, z) => ({ x, y, z });
const half = 75;

function build() {
  const world = new World();
  world.add(Shape.box(vec(50, 1, 50)), { motion: Motion.Static, position: vec(0, -1, 0) });
  let last = null;
  for (let i = 0; i < 4; i++) {
    const link = world.add(Shape.box(vec(0.4, 0.1, 0.1)), { position: vec(i + 10.5, 5, 0) });
    world.join(i % 2 ? JointKind.Ball : JointKind.Hinge, last, link, { anchor: vec(i + 10, 5, 0), axis: vec(0, 0, 1) });
    last = link;
  }
  const stone = Shape.hull([0.3, 0.3, 0.3, -0.3, 0.3, -0.3, 0.3, -0.3, -0.3, -0.3, -0.3, 0.3, 0, 0, 0.4]);
  for (let i = 0; i < 200; i++) world.add(stone, { position: vec(-10 + (i % 4) / 2, 1 + (i >> 4), ((i >> 2) % 4) / 2) });
  Character.add(world, { position: vec(-6, 0, 1) });
  const chassis = world.add(Shape.box(vec(0.9, 0.3, 2)), { position: vec(0, 0.75, -6), mass: 1200, velocity: vec(0, 0, 10) });
  Vehicle.add(chassis, { wheels: [0, 1, 2, 3].map((i) => ({ position: vec(i & 1 ? 0.8 : -0.8, 0, i & 2 ? 1.4 : -1.4), maxSteer: i & 2 ? 0.5 : 0, driveTorque: 600 })) });
  for (const z of [0, 9]) Destruct.add(world.add(Shape.box(vec(3, 1, 0.1)), { position: vec(0, 1, z), density: 300 }), { impulse: 300, pieces: 8, seed: 7 });
  return world;
}

function play(world) {
  for (let i = 0; i < half; i++) {
    Character.all(world)[0].walk(vec(-3, 0, (world.steps() % 8) / 8));
    Vehicle.all(world)[0].drive({ throttle: 1, steer: (world.steps() % 16) / 256 });
    world.step(1 / 60);
  }
  return world.hash().toString();
}

/** Plays both halves, and then the second again from a snapshot that Go made of the first. */
export async function report(bytes) {
  await init();
  const world = build();
  const first = play(world);
  const snapshot = Array.from(world.save().marshalBinary());
  const resumed = new World();
  resumed.restore(Snapshot.unmarshal(new Uint8Array(bytes)));
  return JSON.stringify({ first, snapshot, second: play(world), resumed: play(resumed) });
}
