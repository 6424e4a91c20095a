import { add, axesFacing, clamp, dot, perspective, scale, subtract, unit } from "./math.js";

/** @import { Vec3 } from "./math.js" */
/** @import { View } from "../protocol.js" */

/** @typedef {{ target: Vec3, distance: number, yaw: number, pitch: number, framed: boolean }} Stance */

/** Half the height of the view at a depth of one. */
const SLOPE = Math.tan((17 * Math.PI) / 180);
const MAX_PITCH = 1.55;
const RADIANS_PER_PIXEL = 0.006;

/** A camera that circles a target. Places on the screen are in CSS pixels from the top left of the canvas. */
export class Camera {
  /** @type {View} */
  view = { origin: [0, 0, 0], min: [-1, 0, -1], max: [1, 1, 1], from: [0, 1, 2], ground: 0 };
  /** @type {Vec3} */
  target = [0, 0, 0];
  distance = 5;
  width = 1;
  height = 1;
  #yaw = 0;
  #pitch = 0.4;
  /** The pixels at the top and the bottom that something covers. */
  #margins = { top: 0, bottom: 0 };
  /** Until the user moves it, the camera keeps the view framed. */
  #framed = true;
  /** @type {Vec3 | undefined} */
  #followed;
  /** @type {[Vec3, Vec3] | undefined} */
  #extent;
  /** @type {[Vec3, Vec3]} what is framed */
  #box = [this.view.min, this.view.max];
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  get axes() {
    const level = Math.cos(this.#pitch);
    return axesFacing([Math.sin(this.#yaw) * level, Math.sin(this.#pitch), Math.cos(this.#yaw) * level]);
  }

  get eye() {
    return add(this.target, this.axes.back, this.distance);
  }

  /** The length of the view's diagonal. */
  get size() {
    return Math.hypot(...subtract(this.view.max, this.view.min));
  }

  /** @returns {[number, number]} */
  get #slopes() {
    return [(SLOPE * this.width) / this.height, SLOPE];
  }

  get matrix() {
    return perspective(this.eye, this.axes, this.#slopes, this.distance / 40, 60 * this.distance + 2 * this.size);
  }

  /** @returns {Stance} */
  get stance() {
    return { target: add(this.target, this.view.origin), distance: this.distance, yaw: this.#yaw, pitch: this.#pitch, framed: this.#framed };
  }

  /**
   * Starts on a stage.
   * @param {View} view
   * @param {Stance} [stance] to look from, if it is not to be framed
   */
  open(view, stance) {
    this.view = view;
    this.#followed = this.#extent = undefined;
    this.frame();
    if (!stance || stance.framed) return;
    this.target = subtract(stance.target, view.origin);
    [this.distance, this.#yaw, this.#pitch, this.#framed] = [stance.distance, stance.yaw, stance.pitch, false];
  }

  /**
   * Takes a new view of the same stage. After a change of unit, say, the old place would show nothing.
   * @param {View} view
   */
  review(view) {
    const [size, middle] = [this.size, add(scale(add(this.view.min, this.view.max), 0.5), this.view.origin)];
    const shift = subtract(this.view.origin, view.origin);
    this.target = add(this.target, shift);
    this.#followed &&= add(this.#followed, shift);
    const turned = view.from.join() !== this.view.from.join();
    this.view = view;
    this.#extent = undefined;
    this.#box = [view.min, view.max];
    const moved = Math.hypot(...subtract(add(scale(add(view.min, view.max), 0.5), view.origin), middle));
    if (turned && view.action) this.frame();
    else if (this.#framed || Math.max(size / this.size, this.size / size) > 2 || moved > this.size / 2) this.#fit();
    this.#changed();
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {{ top: number, bottom: number }} margins
   */
  resize(width, height, margins) {
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    this.#margins = margins;
    if (this.#framed) this.#fit();
    this.#changed();
  }

  /** Looks from the first direction at all that there is now, or at what is followed. */
  frame() {
    const { min, max, from } = this.view;
    this.#yaw = Math.atan2(from[0], from[2]);
    this.#pitch = clamp(Math.asin(unit(from)[1]), -MAX_PITCH, MAX_PITCH);
    this.#box = this.#extent && !this.#followed ? this.#extent : [min, max];
    this.#fit();
  }

  /** Comes as near as shows all of the box, between the margins. */
  #fit() {
    const [min, max] = this.#box;
    const { right, up, back } = this.axes;
    const { top, bottom } = this.#margins;
    const free = Math.max(1 - (top + bottom) / this.height, 0.5);
    const half = scale(subtract(max, min), 0.5);
    this.distance = 0;
    for (let i = 0; i < 8; i++) {
      /** @type {Vec3} */
      const corner = [i & 1 ? half[0] : -half[0], i & 2 ? half[1] : -half[1], i & 4 ? half[2] : -half[2]];
      const reach = Math.max(dot(corner, right) / this.#slopes[0], dot(corner, up) / (SLOPE * free));
      this.distance = Math.max(this.distance, dot(corner, back) + reach);
    }
    this.target = add(this.#followed ?? add(min, half), up, (this.#pixelSize * (top - bottom)) / 2);
    this.#framed = true;
    this.#changed();
  }

  /**
   * Moves along with a point.
   * @param {Vec3 | undefined} point
   * @param {[Vec3, Vec3] | undefined} extent where things are now
   */
  follow(point, extent) {
    this.#extent = extent;
    const last = this.#followed;
    this.#followed = point;
    if (!point) return;
    if (last) this.target = add(this.target, subtract(point, last));
    else if (this.#framed) this.#fit();
    else this.target = point;
  }

  /** The size of a pixel at the target. */
  get #pixelSize() {
    return (2 * SLOPE * this.distance) / this.height;
  }

  /** @type {(dx: number, dy: number) => void} */
  orbit(dx, dy) {
    this.#yaw -= dx * RADIANS_PER_PIXEL;
    this.#pitch = clamp(this.#pitch + dy * RADIANS_PER_PIXEL, -MAX_PITCH, MAX_PITCH);
    this.#moved();
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    const { right, up } = this.axes;
    this.target = add(add(this.target, right, -dx * this.#pixelSize), up, dy * this.#pixelSize);
    this.#moved();
  }

  /** @param {number} factor of the distance */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, this.size / 500, this.size * 100);
    this.#moved();
  }

  #moved() {
    this.#framed = false;
    this.#changed();
  }

  /**
   * The ray through a place on the screen, in the server's coordinates.
   * @param {number} x
   * @param {number} y
   */
  ray(x, y) {
    const { right, up, back } = this.axes;
    const [across, upwards] = this.#slopes;
    const aside = add(scale(right, ((2 * x) / this.width - 1) * across), up, (1 - (2 * y) / this.height) * upwards);
    return { origin: add(this.eye, this.view.origin), direction: unit(subtract(aside, back)) };
  }

  /**
   * Where a point is on the screen, unless it is behind the camera.
   * @param {Vec3} point
   * @returns {[number, number] | undefined}
   */
  project(point) {
    const { right, up, back } = this.axes;
    const offset = subtract(point, this.eye);
    const pixels = this.height / (-2 * SLOPE * dot(offset, back));
    if (!(pixels > 0)) return undefined;
    return [this.width / 2 + dot(offset, right) * pixels, this.height / 2 - dot(offset, up) * pixels];
  }
}
