import { STYLE, WORDS } from "../protocol.js";
import { fill, pointAttributes } from "./gl.js";
import { INSTANCE_LAYOUT, VERTEX_LAYOUT } from "./shaders.js";

/** @import { Frame, GeometryData, Patch } from "../protocol.js" */
/** @import { GL } from "./gl.js" */
/** @import { Vec3 } from "./math.js" */

/**
 * @typedef {{ array: WebGLVertexArrayObject, vertices: WebGLBuffer, indices: WebGLBuffer,
 *   triangles: number, edges: number, patches: Patch[] }} Geometry
 */

/** The server's ids start at 1. */
const FLOOR_ID = 0;

/** The geometries that the server has sent, and the instances of them in the latest frame. */
export class Geometries {
  #gl;
  /** @type {Map<number, Geometry>} */
  #byID = new Map();
  /** @type {Uint32Array} */
  #batches = new Uint32Array();
  #instances;
  #floorInstance;

  /** @param {GL} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#instances = gl.createBuffer();
    this.#floorInstance = gl.createBuffer();
  }

  /** Forgets everything, as a new connection expects. */
  clear() {
    for (const id of this.#byID.keys()) this.#drop(id);
    this.#batches = new Uint32Array();
  }

  /** @param {Frame} frame */
  update(frame) {
    for (const id of frame.header.dropped ?? []) this.#drop(id);
    for (const data of frame.geometries) this.#store(data);
    this.#batches = frame.batches;
    fill(this.#gl, this.#instances, frame.instances);
  }

  /** @param {GeometryData} data */
  #store({ id, vertices, indices, triangles, patches }) {
    const gl = this.#gl;
    let geometry = this.#byID.get(id);
    if (!geometry) {
      geometry = {
        array: gl.createVertexArray(), vertices: gl.createBuffer(), indices: gl.createBuffer(),
        patches, triangles, edges: indices.length - triangles,
      };
      this.#byID.set(id, geometry);
      gl.bindVertexArray(geometry.array);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, geometry.indices);
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
      pointAttributes(gl, geometry.vertices, VERTEX_LAYOUT);
    }
    fill(gl, geometry.vertices, vertices);
    return geometry;
  }

  /** @param {number} id */
  #drop(id) {
    const geometry = this.#byID.get(id);
    if (!geometry) return;
    this.#gl.deleteVertexArray(geometry.array);
    this.#gl.deleteBuffer(geometry.vertices);
    this.#gl.deleteBuffer(geometry.indices);
    this.#byID.delete(id);
  }

  /** Whether any has a material that lets light through. */
  get blends() {
    return [...this.#byID.values()].some(({ patches }) => patches.some(({ blend }) => blend));
  }

  /** @param {keyof STYLE} style */
  has(style) {
    return this.#batches.some((word, i) => i % WORDS.batch === 1 && word === STYLE[style]);
  }

  /**
   * Draws the triangles of some styles, with one call for each patch of a batch.
   * @param {(keyof STYLE)[]} styles
   * @param {(patch: Patch) => boolean} prepare which may leave a patch out
   */
  drawPatches(styles, prepare) {
    const gl = this.#gl;
    this.#eachBatch(styles, ({ patches }, count) => {
      let first = 0;
      for (const patch of patches) {
        if (prepare(patch)) gl.drawElementsInstanced(gl.TRIANGLES, patch.corners, gl.UNSIGNED_INT, 4 * first, count);
        first += patch.corners;
      }
    });
  }

  /** @param {(keyof STYLE)[]} styles */
  drawEdges(styles) {
    const gl = this.#gl;
    this.#eachBatch(styles, ({ edges, triangles }, count) => gl.drawElementsInstanced(gl.LINES, edges, gl.UNSIGNED_INT, 4 * triangles, count));
  }

  /**
   * Draws a level square.
   * @param {Vec3} center
   * @param {number} halfWidth
   */
  drawFloor(center, halfWidth) {
    const gl = this.#gl;
    const corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]].flatMap(([x, z]) => [x * halfWidth, 0, z * halfWidth, 0, 1, 0, 0, 0, 0]);
    const vertices = new Uint32Array(Float32Array.from(corners).buffer);
    const { array } = this.#store({ id: FLOOR_ID, vertices, indices: Uint32Array.of(0, 1, 2, 0, 2, 3), triangles: 6, patches: [] });
    fill(gl, this.#floorInstance, Float32Array.of(...center, 0, 0, 0, 1, 0));
    gl.bindVertexArray(array);
    pointAttributes(gl, this.#floorInstance, INSTANCE_LAYOUT);
    gl.drawElementsInstanced(gl.TRIANGLES, 6, gl.UNSIGNED_INT, 0, 1);
  }

  /**
   * @param {(keyof STYLE)[]} styles
   * @param {(geometry: Geometry, count: number) => void} draw with the batch bound
   */
  #eachBatch(styles, draw) {
    const wanted = styles.map((name) => STYLE[name]);
    for (let i = 0, first = 0; i < this.#batches.length; i += WORDS.batch) {
      const [geometry, count] = [this.#byID.get(this.#batches[i]), this.#batches[i + 2]];
      if (geometry && wanted.includes(this.#batches[i + 1])) {
        this.#gl.bindVertexArray(geometry.array);
        pointAttributes(this.#gl, this.#instances, INSTANCE_LAYOUT, first);
        draw(geometry, count);
      }
      first += count;
    }
  }
}
