// The scenes, as plain data that each engine loads.

/** @typedef {{ x: number, y: number, z: number }} Vec3 */
/** @typedef {{ x: number, y: number, z: number, w: number }} Quat */
/**
 * @typedef {{ type: "box", halfExtents: Vec3 } | { type: "sphere", radius: number } | { type: "capsule", radius: number, halfHeight: number }
 *   | { type: "hull", points: number[] } | { type: "mesh", vertices: number[], triangles: number[] } | { type: "compound", children: Placed[] }} Figure
 */
/** @typedef {{ shape: Figure, position: Vec3, rotation: Quat }} Placed */
/** @typedef {{ ground: Placed, spin?: Vec3, bodies: Placed[], steps: number }} Scene */
/** @typedef {{ step: () => void, heights: () => number[] }} Simulation */

export const timestep = 1 / 60;
export const friction = 0.6;

/** @type {(x: number, y: number, z: number) => Vec3} */
const vec = (x, y, z) => ({ x, y, z });
/** @type {(x: number, y: number, z: number) => Figure} */
const box = (x, y, z) => ({ type: "box", halfExtents: vec(x, y, z) });
/** @type {(shape: Figure, position: Vec3, rotation?: Quat) => Placed} */
const placed = (shape, position, rotation = { x: 0, y: 0, z: 0, w: 1 }) => ({ shape, position, rotation });
/** @type {(i: number, count: number, spacing: number) => number} */
const centred = (i, count, spacing) => (i - (count - 1) / 2) * spacing;
/** @type {<T>(length: number, make: (i: number) => T) => T[]} */
const times = (length, make) => Array.from({ length }, (_, i) => make(i));

function dice(seed = 1) {
  /** @type {(low: number, high: number) => number} */
  const between = (low, high) => low + ((high - low) * (seed = (seed * 48271) % 2147483647)) / 2147483647;
  /** @type {(dimensions: number) => number[]} */
  function unit(dimensions) {
    const v = times(dimensions, () => between(-1, 1));
    const length = Math.hypot(...v);
    return length > 1 || length < 0.1 ? unit(dimensions) : v.map((x) => x / length);
  }
  return { between, unit };
}

/** @returns {Scene} 1,240 cubes in fifteen square layers */
function pyramid() {
  const cube = box(0.5, 0.5, 0.5);
  const layers = times(15, (layer) => {
    const side = 15 - layer;
    return times(side * side, (i) => placed(cube, vec(centred(i % side, side, 1.1), 0.501 + 1.001 * layer, centred(Math.floor(i / side), side, 1.1))));
  });
  return { ground: placed(box(50, 1, 50), vec(0, -1, 0)), bodies: layers.flat(), steps: 600 };
}

/** @returns {Scene} 2,000 hulls, spheres, capsules and boxes that fall into a bumpy bowl of 20,000 triangles */
function rubble() {
  const { between, unit } = dice();
  const side = 15;
  const cells = 100;
  /** @type {(x: number, z: number, inset: number) => number} */
  const rim = (x, z, inset) => Math.max(Math.hypot(x, z) - 5 + inset, 0) ** 2 / 12;
  const vertices = times((cells + 1) ** 2, (i) => {
    const [x, z] = [i % (cells + 1), Math.floor(i / (cells + 1))].map((k) => centred(k, cells + 1, 34 / cells));
    return [x, rim(x, z, 0) + (Math.sin(1.1 * x) * Math.cos(0.9 * z)) / 4, z];
  });
  const triangles = times(cells ** 2, (i) => {
    const near = i + Math.floor(i / cells);
    const far = near + cells + 1;
    return [near, far, far + 1, near, far + 1, near + 1];
  });
  /** @type {Figure[]} */
  const stones = times(240, (i) => {
    if (i % 6 === 0) return { type: "sphere", radius: between(0.25, 0.45) };
    if (i % 6 === 1) return { type: "capsule", radius: between(0.18, 0.27), halfHeight: between(0.15, 0.3) };
    if (i % 6 === 2) return box(between(0.2, 0.33), between(0.2, 0.33), between(0.2, 0.33));
    const radii = times(3, () => between(0.3, 0.55));
    return { type: "hull", points: times(Math.floor(between(16, 33)), () => unit(3).map((x, axis) => x * radii[axis])).flat() };
  });
  const bodies = times(2000, (i) => {
    const at = vec(centred(i % side, side, 1.2), 0, centred(Math.floor(i / side) % side, side, 1.2));
    at.y = 1 + 1.2 * Math.floor(i / side ** 2) + rim(at.x, at.z, 0.6);
    const [x, y, z, w] = unit(4);
    return placed(stones[Math.floor(between(0, stones.length))], at, { x, y, z, w });
  });
  return { ground: placed({ type: "mesh", vertices: vertices.flat(), triangles: triangles.flat() }, vec(0, 0, 0)), bodies, steps: 600 };
}

/** @returns {Scene} 2,744 cubes in a turning drum with paddles, which never come to rest */
function drum() {
  const { between } = dice();
  /** @type {(shape: Figure, count: number, radius: number) => Placed[]} */
  const ring = (shape, count, radius) => times(count, (i) => {
    const angle = (2 * Math.PI * i) / count;
    return placed(shape, vec(radius * Math.cos(angle), radius * Math.sin(angle), 0), { x: 0, y: 0, z: Math.sin(angle / 2), w: Math.cos(angle / 2) });
  });
  const lids = [-4.5, 4.5].map((z) => placed(box(7, 7, 0.5), vec(0, 0, z)));
  const children = [...ring(box(0.5, 0.9, 4.5), 24, 6.5), ...ring(box(0.6, 0.15, 4), 4, 5.4), ...lids];
  const cube = box(0.16, 0.16, 0.16);
  const bodies = times(14 ** 3, (i) => {
    const [x, y, z] = times(3, (axis) => centred(Math.floor(i / 14 ** axis) % 14, 14, 0.48) + between(-0.02, 0.02));
    return placed(cube, vec(x, y, z));
  });
  return { ground: placed({ type: "compound", children }, vec(0, 0, 0)), spin: vec(0, 0, 0.6), bodies, steps: 480 };
}

/** @type {Record<string, () => Scene>} */
export const scenes = { pyramid, rubble, drum };

/**
 * Wraps a function so that it makes each figure's shape once.
 * @template T
 * @param {(figure: Figure) => T} make
 * @returns {(figure: Figure) => T}
 */
export function shared(make) {
  const made = new Map();
  return (figure) => made.get(figure) ?? made.set(figure, make(figure)).get(figure);
}
