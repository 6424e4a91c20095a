import { Motion, Shape, World, init } from "../dist/index.js";
import { friction, shared, timestep } from "./scenes.js";

await init();

/** @type {(figure: import("./scenes.js").Figure) => Shape} */
const shapeOf = shared((figure) => {
  switch (figure.type) {
    case "box": return Shape.box(figure.halfExtents);
    case "sphere": return Shape.sphere(figure.radius);
    case "capsule": return Shape.capsule(figure.radius, figure.halfHeight);
    case "hull": return Shape.hull(figure.points);
    case "mesh": return Shape.mesh({ vertices: figure.vertices, triangles: figure.triangles });
    case "compound": return Shape.compound(figure.children.map(({ shape, ...pose }) => ({ shape: shapeOf(shape), pose })));
  }
});

/** @type {(scene: import("./scenes.js").Scene) => import("./scenes.js").Simulation} */
export function load({ ground: { shape, ...pose }, spin, bodies }) {
  const world = new World({ noSleep: true });
  world.add(shapeOf(shape), { ...pose, friction, motion: spin ? Motion.Kinematic : Motion.Static, angularVelocity: spin });
  const added = bodies.map(({ shape, ...pose }) => world.add(shapeOf(shape), { ...pose, friction }));
  return { step: () => world.step(timestep), heights: () => added.map((body) => body.pose().position.y) };
}
