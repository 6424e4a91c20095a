import { ColliderDesc, RigidBodyDesc, World, init } from "@dimforge/rapier3d-simd-compat";
import { friction, timestep } from "./scenes.js";

await init();

/** @type {(figure: import("./scenes.js").Figure) => ColliderDesc[]} */
function collidersOf(figure) {
  switch (figure.type) {
    case "box": return [ColliderDesc.cuboid(figure.halfExtents.x, figure.halfExtents.y, figure.halfExtents.z)];
    case "sphere": return [ColliderDesc.ball(figure.radius)];
    case "capsule": return [ColliderDesc.capsule(figure.halfHeight, figure.radius)];
    case "hull": return [/** @type {ColliderDesc} */ (ColliderDesc.convexHull(new Float32Array(figure.points)))];
    case "mesh": return [ColliderDesc.trimesh(new Float32Array(figure.vertices), new Uint32Array(figure.triangles))];
    case "compound": return figure.children.map(({ shape, position: { x, y, z }, rotation }) => collidersOf(shape)[0].setTranslation(x, y, z).setRotation(rotation));
  }
}

/** @type {(scene: import("./scenes.js").Scene) => import("./scenes.js").Simulation} */
export function load({ ground, spin, bodies }) {
  const world = new World({ x: 0, y: -9.81, z: 0 });
  world.timestep = timestep;
  /** @type {(placed: import("./scenes.js").Placed, kind: RigidBodyDesc) => import("@dimforge/rapier3d-simd-compat").RigidBody} */
  function add({ shape, position: { x, y, z }, rotation }, kind) {
    const body = world.createRigidBody(kind.setTranslation(x, y, z).setRotation(rotation).setCanSleep(false));
    for (const collider of collidersOf(shape)) world.createCollider(collider.setFriction(friction).setDensity(1000), body);
    return body;
  }
  add(ground, spin ? RigidBodyDesc.kinematicVelocityBased().setAngvel(spin) : RigidBodyDesc.fixed());
  const added = bodies.map((placed) => add(placed, RigidBodyDesc.dynamic()));
  return { step: () => world.step(), heights: () => added.map((body) => body.translation().y) };
}
