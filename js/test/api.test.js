import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as scree from "../dist/index.js";

const { Axes, Character, Destruct, DestructSurface, History, JointKind, Level, Motion, Physics, Quat, ScreeError, Shape, Snapshot, Stream, Vehicle, World } = scree;

const vec = (x, y, z) => ({ x, y, z });
const down = (x, z) => ({ origin: vec(x, 10, z), direction: vec(0, -1, 0) });
const near = (got, want, within = 1e-9) => assert.ok(Math.abs(got - want) <= within, `${got} is not ${want}`);
const run = (world, steps) => Array.from({ length: steps }, () => world.step(1 / 60));

assert.throws(() => new World(), /await init\(\)/);
await assert.rejects(scree.init(new Uint8Array(8)));
await scree.init(readFileSync(new URL("../dist/scree.wasm", import.meta.url)));

function floored() {
  const world = new World();
  const floor = world.add(Shape.box(vec(50, 1, 50)), { motion: Motion.Static, position: vec(0, -1, 0), name: "floor" });
  return { world, floor };
}

test("a ball falls by half g t squared, and hits at the root of 2 g h", () => {
  const { world, floor } = floored();
  const ball = world.add(Shape.sphere(0.5), { position: vec(0, 5.5, 0) });
  run(world, 30);
  near(ball.pose().position.y, 5.5 - 9.81 / 8);
  while (world.events().hits.length === 0) world.step(1 / 60);
  const [hit] = world.events().hits;
  assert.ok(hit.a === floor && hit.b === ball);
  near(hit.speed, Math.sqrt(2 * 9.81 * 5), 0.2);
});

test("values of every kind come back as they went in", () => {
  const world = new World();
  const options = { name: "\ufeffcrâte 📦", userData: 2n ** 64n - 1n, friction: 0, mask: 0xfffffffe, locked: Axes.TurnX | Axes.MoveZ, sensor: false };
  const body = world.add(Shape.sphere(1), { ...options, id: 2 ** 40, mask: ~1 });
  assert.equal(body.id(), 2 ** 40);
  const back = body.options();
  for (const [name, value] of Object.entries(options)) assert.equal(back[name], value, name);
  body.update(back);
  assert.equal(world.findBody(options.name), body);
  assert.equal(world.body(5), null);
  assert.deepEqual(world.join(JointKind.Ball, null, body).bodies(), [null, body]);
});

test("points are objects, numbers or a typed array", () => {
  const flat = [0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1];
  for (const points of [flat, new Float32Array(flat), new Float64Array(flat), [vec(0, 0, 0), vec(3, 0, 0), vec(0, 2, 0), vec(0, 0, 1)]]) {
    near(Shape.hull(points).massProperties(1).volume, 1);
  }
});

test("a large argument moves the memory under the call", () => {
  const side = 600;
  const world = new World();
  world.add(Shape.heightField({ x: 100, y: 100 }, side, side, new Float32Array(side * side).fill(2)), { motion: Motion.Static });
  near(world.raycast(down(1, 1), 100).t, 8);
});

test("poses in bulk are those of each body", () => {
  const world = new World();
  const rotation = Quat.fromAxisAngle(vec(0, 0, 1), Math.PI / 2);
  const bodies = [1, 2].map((x) => world.add(Shape.sphere(0.1), { position: vec(x, 3, 4), rotation, velocity: vec(x, 0, 0) }));
  const { position, rotation: q } = bodies[1].pose();
  assert.deepEqual([...world.poses(bodies).subarray(7)], [position.x, position.y, position.z, q.x, q.y, q.z, q.w]);
  assert.equal(world.velocities(bodies)[6], 2);
  const into = new Float32Array(40).fill(9);
  assert.equal(world.matrices(bodies, into), into);
  [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 2, 3, 4, 1, 9].forEach((want, i) => near(into[16 + i], want, 1e-6));
  assert.throws(() => world.poses(bodies, new Float64Array(13)), RangeError);
  assert.throws(() => new World().poses(bodies), /another world/);
});

test("a refused call says where, and changes nothing", () => {
  const { world, floor } = floored();
  const ball = Shape.sphere(1);
  const before = world.hash();
  for (const [refused, kind, message] of [
    [() => world.add(ball, { positon: vec(0, 0, 0) }), TypeError, /World.add: options has no field "positon"/],
    [() => world.add(ball, { position: [0, 1, 0] }), TypeError, /options.position must be \{ x, y, z \}, not an array/],
    [() => world.add(ball, { position: { x: 0, y: "1", z: 0 } }), TypeError, /options.position.y must be a number, not "1"/],
    [() => world.add(ball, { layers: 2 ** 32 }), RangeError, /options.layers/],
    [() => world.add(ball, { position: vec(NaN, 0, 0) }), ScreeError, /World.add/],
    [() => world.add(ball, { motion: 9 }), ScreeError, /motion/],
    [() => world.add(floor), TypeError, /must be a Shape, not an instance of Body/],
    [() => world.add(), TypeError, /not undefined/],
    [() => world.join(JointKind.Ball, undefined, floor), TypeError, /a must be a Body/],
    [() => world.step(), TypeError, /dt must be a number/],
    [() => world.step(-1), ScreeError, /timestep/],
    [() => Shape.mesh({ vertices: [0, 0, 0], triangles: [0, 0.5, 0] }), TypeError, /triangles\[1\]/],
    [() => Shape.mesh({ vertices: [0, 0, 0], triangles: [0, 1, 2] }), ScreeError, /vertex 1/],
    [() => Shape.hull([1, 2]), TypeError, /multiple of 3/],
    [() => Snapshot.unmarshal(world.save().marshalBinary().subarray(0, 60)), ScreeError, /snapshot/],
    [() => new Shape(), TypeError, /cannot be made with new/],
  ]) {
    assert.throws(refused, (error) => error instanceof kind && message.test(error.message), String(refused));
  }
  assert.equal(world.hash(), before);
  world.step(1 / 60);
});

test("a handle is stale once its body is removed, and good again after a restore", () => {
  const { world } = floored();
  const ball = world.add(Shape.sphere(1), { position: vec(0, 5, 0) });
  const saved = world.save();
  world.remove(ball);
  // Enough come and go for the world to let go of its stale handles.
  for (let i = 0; i < 1000; i++) world.remove(world.add(Shape.sphere(1)));
  for (const use of [() => ball.pose(), () => ball.wake(), () => world.poses([ball])]) assert.throws(use, { name: "ScreeError", code: "stale" });
  world.restore(saved);
  assert.equal(world.body(ball.id()), ball);
  assert.equal(ball.pose().position.y, 5);
});

test("callbacks and getters may call in, and may throw", () => {
  const { world, floor } = floored();
  const ball = world.add(Shape.sphere(1), { position: vec(0, 1, 0), name: "ball" });
  const accept = (body) => body.name() !== "ball" && world.raycast(down(9, 9), 20, { accept: () => true }) !== null;
  assert.equal(world.raycast(down(0, 0), 20, { accept }).body, floor);
  const above = { direction: vec(0, -1, 0), get origin() { return { ...ball.pose().position, y: 10 }; } };
  assert.equal(world.raycast(above, 20).body, ball);
  assert.throws(() => world.raycast(down(0, 0), 20, { accept: () => 1 }), /its result must be true or false/);

  const fault = new Error("mine");
  ball.watch(() => { throw fault; });
  assert.throws(() => world.step(1 / 60), (error) => error === fault);
  assert.equal(world.steps(), 1);
  near(ball.pose().position.y, 1, 1e-3);
  for (let i = 0; i < 30; i++) {
    ball.watch((contact) => ({ ...contact, disabled: true }));
    world.step(1 / 60);
  }
  assert.ok(ball.pose().position.y < 0);
});

test("a surface gives what changed as buffers, and names what went by the same patches", () => {
  const { world } = floored();
  const wall = world.add(Shape.box(vec(2, 1, 0.1)), { position: vec(0, 1, 0) });
  Destruct.add(wall, {});
  const surface = new DestructSurface();
  const drawn = new Map();
  function volumeDrawn() {
    const [added, removed] = surface.update(wall.shape());
    for (const patch of removed) assert.ok(drawn.delete(patch));
    for (const patch of added) drawn.set(patch, patch.buffers());
    let volume = 0;
    for (const { positions } of drawn.values()) {
      for (let i = 0; i < positions.length; i += 9) {
        const [a, b, c, d, e, f, g, h, k] = positions.subarray(i, i + 9);
        volume += (a * (e * k - f * h) - b * (d * k - f * g) + c * (d * h - e * g)) / 6;
      }
    }
    return volume;
  }
  near(volumeDrawn(), 1.6, 1e-5);
  Destruct.carve(wall, Shape.box(vec(0.5, 0.5, 1)), { position: vec(0, 1, 0) }, { discard: true });
  near(volumeDrawn(), 1.4, 1e-3);
  assert.ok([...drawn.values()].some(({ groups }) => groups.some((group) => group.material === "interior")));
});

test("a listener hears cuts until it is stopped", () => {
  const { world } = floored();
  const heard = [];
  const stop = Destruct.listen(world, (event) => heard.push(event.parent));
  const panes = [0, 5].map((x) => world.add(Shape.box(vec(1, 1, 0.1)), { position: vec(x, 1, 0) }));
  for (const pane of panes) {
    Destruct.add(pane);
    Destruct.shatter(pane, pane.centerOfMass());
    stop();
  }
  assert.ok(heard.length === 1 && heard[0] === panes[0]);
});

test("a prediction with the same inputs ends where the world is", () => {
  const { world } = floored();
  const ball = world.add(Shape.sphere(0.5), { position: vec(0, 9, 0) });
  const history = new History(world, 16);
  for (let i = 0; i < 12; i++) {
    world.step(1 / 60);
    history.record();
  }
  const prediction = history.rewind(4, [ball]);
  while (!prediction.done()) prediction.step(1 / 60);
  near(prediction.world().body(ball.id()).pose().position.y, ball.pose().position.y);
});

test("a level bakes and loads, and a delta needs no base", () => {
  const baked = Level.of(floored().world).marshalBinary();
  const world = new World();
  Level.unmarshal(baked.buffer).addTo(world);
  near(world.raycast(down(3, 4), 20).t, 10);
  const late = new World();
  late.restore(Physics.unmarshalDelta(null, world.save().marshalDelta(null)));
  assert.equal(late.hash(), world.hash());
});

test("a client follows a Go server's stream, answers as Go does, and predicts its walker", () => {
  const recording = JSON.parse(readFileSync(new URL("../../stream/testdata/v2.json", import.meta.url), "utf8"));
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  assert.throws(() => Stream.join(new World(), bytes(recording.welcome).subarray(1)), ScreeError);
  const client = Stream.join(new World(), bytes(recording.welcome));
  const heard = { added: [], removed: [], cuts: [], messages: [] };
  for (const { packets, input, reply } of recording.ticks) {
    for (const packet of packets.map(bytes)) {
      assert.throws(() => client.receive(packet.subarray(1)), /damaged/);
      client.receive(packet);
      for (const [kind, list] of Object.entries(heard)) list.push(...client.events()[kind]);
    }
    for (const [speed] of client.predict(bytes(input))) {
      for (const own of client.own()) Character.of(client.predicted().body(own.id())).walk(vec(speed, 0, 0));
      client.step();
    }
    assert.deepEqual(client.packet(), bytes(reply));
  }
  const mirror = client.world();
  for (const [name, at] of Object.entries(recording.bodies)) {
    Object.values(mirror.findBody(name).pose().position).forEach((got, axis) => near(got, at[axis], 0.002));
  }
  assert.deepEqual(heard.messages.map((message) => new TextDecoder().decode(message)), ["hello"]);
  assert.ok(heard.cuts.length === 1 && heard.cuts[0].parent === mirror.findBody("wall") && heard.added.includes(mirror.findBody("wall/0")));
  assert.ok(heard.removed.length === 1 && heard.added.includes(heard.removed[0]) && !heard.removed[0].valid());
  assert.equal(Vehicle.of(mirror.findBody("car")).controls().throttle, 1);

  // The server has yet to play five of the 41 inputs, of 2 m/s.
  const [walker] = client.own();
  const drawn = (body) => client.drawn(1).find((each) => each.body === body);
  assert.ok(drawn(walker).predicted && !drawn(mirror.findBody("car")).predicted);
  near(client.predicted().body(walker.id()).pose().position.x - walker.pose().position.x, (5 * 2) / 60, 1e-4);
});

function crowded() {
  const world = new World();
  const ball = Shape.sphere(0.1);
  const bodies = Array.from({ length: 2000 }, (_, i) => world.add(ball, { position: vec(i, 0, 0) }));
  world.step(1 / 60);
  world.remove(bodies[0]);
  return { world, bodies, events: world.events() };
}

test("freeing a world gives its memory back, whatever handles are held", () => {
  const before = scree.memory().used;
  const held = Array.from({ length: 4 }, crowded);
  const full = scree.memory().used;
  for (const { world } of held) world.free();
  assert.ok(scree.memory().used - before < (full - before) / 5, `${before}, ${full}, ${scree.memory().used}`);
  for (const use of [() => held[0].world.steps(), () => held[0].bodies[0].id(), () => held[0].events.hits]) assert.throws(use, { code: "freed" });
  held[0].world.free();
});

test("a world that is forgotten is freed too", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const before = scree.memory().used;
  for (let i = 0; i < 4; i++) crowded();
  const full = scree.memory().used;
  for (let i = 0; i < 20 && scree.memory().used - before > (full - before) / 5; i++) {
    await setImmediate();
    collect();
  }
  assert.ok(scree.memory().used - before < (full - before) / 5);
});
