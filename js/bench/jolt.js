// Only the build for threads has SIMD. It is given no workers.
import init from "jolt-physics/wasm-multithread";
import { friction, shared, timestep } from "./scenes.js";

const Jolt = await init();

/** @type {(v: import("./scenes.js").Vec3) => InstanceType<typeof Jolt.Vec3>} */
const vec = ({ x, y, z }) => new Jolt.Vec3(x, y, z);
/** @type {(q: import("./scenes.js").Quat) => InstanceType<typeof Jolt.Quat>} */
const quat = ({ x, y, z, w }) => new Jolt.Quat(x, y, z, w);
/** @type {(numbers: number[]) => [number, number, number][]} */
const triples = (numbers) => Array.from({ length: numbers.length / 3 }, (_, i) => [numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]]);

/** @type {(figure: import("./scenes.js").Figure) => InstanceType<typeof Jolt.ShapeSettings>} */
const settingsOf = shared((figure) => {
  switch (figure.type) {
    case "box": return new Jolt.BoxShapeSettings(vec(figure.halfExtents));
    case "sphere": return new Jolt.SphereShapeSettings(figure.radius);
    case "capsule": return new Jolt.CapsuleShapeSettings(figure.halfHeight, figure.radius);
    case "hull": {
      const hull = new Jolt.ConvexHullShapeSettings();
      for (const point of triples(figure.points)) hull.mPoints.push_back(new Jolt.Vec3(...point));
      return hull;
    }
    case "mesh": {
      const vertices = new Jolt.VertexList();
      const triangles = new Jolt.IndexedTriangleList();
      for (const point of triples(figure.vertices)) vertices.push_back(new Jolt.Float3(...point));
      for (const corners of triples(figure.triangles)) triangles.push_back(new Jolt.IndexedTriangle(...corners, 0));
      return new Jolt.MeshShapeSettings(vertices, triangles, new Jolt.PhysicsMaterialList());
    }
    case "compound": {
      const compound = new Jolt.StaticCompoundShapeSettings();
      for (const child of figure.children) compound.AddShapeShapeSettings(vec(child.position), quat(child.rotation), settingsOf(child.shape), 0);
      return compound;
    }
  }
});

const still = 0;
const moving = 1;

function newWorld() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(still, moving);
  pairs.EnableCollision(moving, moving);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [still, moving]) layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  settings.mMaxWorkerThreads = 0;
  // The default is too few for these scenes, and contacts past it are dropped.
  settings.mMaxContactConstraints = 16384;
  return new Jolt.JoltInterface(settings);
}

/** @type {(scene: import("./scenes.js").Scene) => import("./scenes.js").Simulation} */
export function load({ ground, spin, bodies }) {
  const world = newWorld();
  const system = world.GetPhysicsSystem();
  /** @type {(placed: import("./scenes.js").Placed, motion: number) => InstanceType<typeof Jolt.Body>} */
  function add({ shape, position: { x, y, z }, rotation }, motion) {
    const layer = motion === Jolt.EMotionType_Static ? still : moving;
    const settings = new Jolt.BodyCreationSettings(settingsOf(shape).Create().Get(), new Jolt.RVec3(x, y, z), quat(rotation), motion, layer);
    settings.mFriction = friction;
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mAllowSleeping = false;
    if (spin && motion === Jolt.EMotionType_Kinematic) settings.mAngularVelocity = vec(spin);
    const body = system.GetBodyInterface().CreateBody(settings);
    system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);
    return body;
  }
  add(ground, spin ? Jolt.EMotionType_Kinematic : Jolt.EMotionType_Static);
  const added = bodies.map((placed) => add(placed, Jolt.EMotionType_Dynamic));
  system.OptimizeBroadPhase();
  return { step: () => world.Step(timestep, 1), heights: () => added.map((body) => body.GetPosition().GetY()) };
}
