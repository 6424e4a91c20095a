import { Geometries } from "./geometries.js";
import { Program, ShadowMap, fill, pointAttributes } from "./gl.js";
import { axesFacing, clamp, orthographic } from "./math.js";
import { DEPTH, EDGES, GROUND, STROKES, STROKE_LAYOUT } from "./shaders.js";
import { Surfaces } from "./surfaces.js";
import { Textures } from "./textures.js";

/** @import { Frame } from "../protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Axes, Vec3 } from "./math.js" */

/** @typedef {{ backdrop: Vec3, ground: Vec3, grid: Vec3, ink: Vec3 }} Palette sRGB, from 0 to 1 */
/** @typedef {Parameters<Program["use"]>[0]} Uniforms */

const SUN = axesFacing([-0.5, 0.85, 0.45]);
const SKY = axesFacing([0, 1, 1e-3]);
const SKY_TEXELS = 160;
const MAX_PIXEL_RATIO = 2;
/** @type {["solid", "outlined"]} */
const OPAQUE = ["solid", "outlined"];

/**
 * The spacing of the ground's grid: a power of ten.
 * @param {Camera} camera
 */
export function gridCell(camera) {
  return 10 ** Math.floor(Math.log10(camera.distance / 6));
}

/** @type {(a: Uint32Array, b: Uint32Array) => boolean} */
const same = (a, b) => a.length === b.length && a.every((word, i) => word === b[i]);

/** Draws frames with WebGL 2: two shadow maps, then opaque things, see-through things, edges and strokes. */
export class Renderer {
  #gl;
  #canvas;
  #geometries;
  #programs;
  #surfaces;
  textures;
  #sunMap;
  #skyMap;
  #strokes;
  /** @type {Frame | undefined} */
  #lastFrame;
  /** @type {WebGLSync | null} */
  #fence = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} changed called when the last frame would look different
   */
  constructor(canvas, changed) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: true });
    if (!gl) throw new Error("This browser has no WebGL 2, which the sandbox needs.");
    this.#gl = gl;
    this.#canvas = canvas;
    this.#geometries = new Geometries(gl);
    this.textures = new Textures(gl, changed);
    this.#surfaces = new Surfaces(gl, this.textures);
    this.#programs = {
      depth: new Program(gl, DEPTH),
      ground: new Program(gl, GROUND),
      edges: new Program(gl, EDGES),
      strokes: new Program(gl, STROKES),
    };
    this.#sunMap = new ShadowMap(gl, 0);
    this.#skyMap = new ShadowMap(gl, 1);
    this.#programs.ground.assignUnits(["sunMap", "skyMap"]);
    this.#strokes = { array: gl.createVertexArray(), buffer: gl.createBuffer(), count: 0 };
    gl.bindVertexArray(this.#strokes.array);
    pointAttributes(gl, this.#strokes.buffer, STROKE_LAYOUT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  clear() {
    this.#geometries.clear();
    this.textures.clear();
    this.#strokes.count = 0;
    this.#lastFrame = undefined;
  }

  /**
   * @param {Frame} frame
   * @returns {boolean} whether it looks any different from the last
   */
  update(frame) {
    const last = this.#lastFrame;
    this.#lastFrame = frame;
    this.#geometries.update(frame);
    this.textures.update(frame);
    fill(this.#gl, this.#strokes.buffer, frame.strokes);
    this.#strokes.count = frame.header.strokes;
    const parts = /** @type {const} */ (["batches", "instances", "strokes"]);
    return !last || frame.geometries.length > 0 || parts.some((part) => !same(frame[part], last[part]));
  }

  /** @param {Camera} camera */
  showsGrid(camera) {
    return camera.view.ground !== undefined || this.#geometries.has("ground");
  }

  /** Whether the graphics card is still at the last picture. Giving it more would only build up a delay. */
  get busy() {
    const gl = this.#gl;
    return this.#fence !== null && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /**
   * @param {Camera} camera
   * @param {Palette} palette
   */
  draw(camera, palette) {
    const gl = this.#gl;
    const pixelRatio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.round(camera.width * pixelRatio);
    const height = Math.round(camera.height * pixelRatio);
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });

    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.polygonOffset(1, 1);
    const sunTexels = clamp(2 ** Math.round(Math.log2(1.8 * Math.max(width, height))), 256, 2048);
    const [toSun, sunBlur] = this.#castShadows(this.#sunMap, sunTexels, SUN, camera);
    const [toSky, skyBlur] = this.#castShadows(this.#skyMap, SKY_TEXELS, SKY, camera);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.clearColor(...palette.backdrop, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const seen = { toScreen: camera.matrix, eye: camera.eye, ink: palette.ink };
    const bounce = palette.ground.map((level) => 0.12 + 0.17 * level);
    const lit = { ...seen, toSun, sunBlur, toSky, skyBlur, bounce, sun: SUN.back };

    this.#surfaces.light(lit);
    this.#geometries.drawPatches(OPAQUE, (patch) => !patch.blend && this.#surfaces.use(patch, 1));
    this.#drawGround(camera, { ...lit, ...palette });
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.#drawSeeThrough();
    this.#drawEdges(seen);
    this.#drawStrokes({ ...seen, pixelRatio, halfScreen: [width / 2, height / 2] });
    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  /**
   * Draws what a light sees of the space round the camera's target.
   * @param {ShadowMap} map
   * @param {number} texels
   * @param {Axes} light
   * @param {Camera} camera
   * @returns {[Float32Array, number[]]} the map's matrix, and the blur's radius in the map and in the world
   */
  #castShadows(map, texels, light, camera) {
    const halfWidth = camera.distance * clamp((0.6 * camera.width) / camera.height, 0.45, 1);
    const toScreen = orthographic(camera.target, light, halfWidth, 4 * halfWidth + camera.size, texels);
    map.begin(texels);
    this.#programs.depth.use({ toScreen });
    this.#geometries.drawPatches(OPAQUE, (patch) => !patch.blend);
    const blur = 1.2 / texels;
    return [toScreen, [blur, 2 * halfWidth * blur]];
  }

  /**
   * @param {Camera} camera
   * @param {Uniforms} uniforms
   */
  #drawGround(camera, uniforms) {
    const gl = this.#gl;
    const focus = camera.target;
    const horizon = 1.1 * camera.distance;
    this.#programs.ground.use({ ...uniforms, focus, horizon, cell: gridCell(camera) });
    gl.enable(gl.CULL_FACE); // From below, the ground is not in the way.
    gl.cullFace(gl.BACK);
    gl.polygonOffset(2, 4);
    this.#geometries.drawPatches(["ground"], () => true);
    if (camera.view.ground !== undefined) this.#geometries.drawFloor([focus[0], camera.view.ground, focus[2]], horizon);
    gl.polygonOffset(0, 0);
    gl.disable(gl.CULL_FACE);
  }

  /** Nothing is sorted: far sides before near sides is right for one convex thing, and passes for many. */
  #drawSeeThrough() {
    const gl = this.#gl;
    gl.enable(gl.CULL_FACE);
    for (const hidden of [gl.FRONT, gl.BACK]) {
      gl.cullFace(hidden);
      if (this.#geometries.blends) this.#geometries.drawPatches(OPAQUE, (patch) => patch.blend && this.#surfaces.use(patch, 1));
      this.#geometries.drawPatches(["glass", "ghost"], (patch) => this.#surfaces.use(patch, hidden === gl.FRONT ? 0.12 : 0.28));
      this.#geometries.drawPatches(["liquid"], (patch) => this.#surfaces.use(patch, hidden === gl.FRONT ? 0.3 : 0.68));
    }
    gl.disable(gl.CULL_FACE);
  }

  /** @param {Uniforms} uniforms */
  #drawEdges(uniforms) {
    this.#programs.edges.use({ ...uniforms, brightness: 0.35, opacity: 0.5 });
    this.#geometries.drawEdges(["outlined"]);
    this.#programs.edges.use({ brightness: 0.92, opacity: 0.8 });
    this.#geometries.drawEdges(["glass", "wire"]);
  }

  /** @param {Uniforms} uniforms */
  #drawStrokes(uniforms) {
    const gl = this.#gl;
    if (this.#strokes.count === 0) return;
    gl.bindVertexArray(this.#strokes.array);
    for (const [test, opacity] of [[gl.GREATER, 0.45], [gl.LEQUAL, 1]]) {
      gl.depthFunc(test);
      this.#programs.strokes.use({ ...uniforms, opacity });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.#strokes.count);
    }
  }
}
