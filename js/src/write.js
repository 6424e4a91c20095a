// Writers of arguments. Each refuses what is not of its type, so that Go reads only what it expects.

import { Mismatch, ScreeError, block, keepCallback, take, within, words } from "./channel.js";
import { link } from "./handles.js";

/** @typedef {import("./channel.js").Writer} Writer */

/**
 * @param {string} wanted
 * @param {unknown} value
 */
function mismatch(wanted, value) {
  let found = typeof value === "string" ? JSON.stringify(value) : typeof value === "function" ? "a function" : "";
  if (typeof value === "object" && value !== null) found = Array.isArray(value) ? "an array" : `an instance of ${value.constructor?.name ?? "Object"}`;
  return new Mismatch(`must be ${wanted}, not ${found || String(value)}`);
}

/** @param {number} value */
function put(value) {
  const place = take(1);
  words[place] = value;
}

/** @type {Writer} */
export function number(value) {
  if (typeof value !== "number") throw mismatch("a number", value);
  put(value);
}

/**
 * @param {number} low
 * @param {number} high
 * @returns {Writer}
 */
export function integer(low, high) {
  return (value) => {
    if (!Number.isInteger(value)) throw mismatch("a whole number", value);
    // JavaScript's bit operators give signed results: ~1 and 1 << 31 are masks too.
    if (high === 2 ** 32 - 1 && value < 0 && value >= -(2 ** 31)) value >>>= 0;
    if (value < low || value > high) throw new Mismatch(`is ${value}, outside ${low} to ${high}`, RangeError);
    put(value);
  };
}

/** @type {Writer} */
export function bits(value) {
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) throw mismatch("a whole number or a bigint", value);
  const whole = BigInt(value);
  if (whole !== BigInt.asUintN(64, whole)) throw new Mismatch(`is ${value}, outside 0 to 2 ** 64 - 1`, RangeError);
  block(BigUint64Array, 1)[0] = whole;
}

/** @type {Writer} */
export function flag(value) {
  if (typeof value !== "boolean") throw mismatch("true or false", value);
  put(value ? 1 : 0);
}

const encoder = new TextEncoder();

/** @type {Writer} */
export function text(value) {
  if (typeof value !== "string") throw mismatch("a string", value);
  const bytes = encoder.encode(value);
  put(bytes.length);
  block(Uint8Array, bytes.length).set(bytes);
}

/**
 * Writes any object with these components, such as a vector of three.js.
 * @param {string[]} names
 * @returns {Writer}
 */
function components(...names) {
  return (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) throw mismatch(`{ ${names.join(", ")} }`, value);
    for (const name of names) {
      const component = value[name];
      if (typeof component !== "number") throw within(mismatch("a number", component), `.${name}`);
      put(component);
    }
  };
}

export const vec2 = components("x", "y");
export const vec3 = components("x", "y", "z");
export const quat = components("x", "y", "z", "w");

/**
 * Writes a struct, any of whose fields may be left out. A name that is not one of them is a slip.
 * @param {Record<string, Writer>} fields
 * @returns {Writer}
 */
export function record(fields) {
  const entries = Object.entries(fields);
  return (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value) || link in value) throw mismatch("a plain object", value);
    for (const name of Object.keys(value)) {
      if (!Object.hasOwn(fields, name)) throw new Mismatch(`has no field "${name}"; it has ${Object.keys(fields).join(", ")}`);
    }
    for (const [name, write] of entries) {
      const field = value[name];
      put(field === undefined ? 0 : 1);
      try {
        if (field !== undefined) write(field);
      } catch (error) {
        throw within(error, `.${name}`);
      }
    }
  };
}

/**
 * @param {Writer} write
 * @returns {Writer}
 */
export function optional(write) {
  return (value) => {
    const given = value !== undefined && value !== null;
    put(given ? 1 : 0);
    if (given) write(value);
  };
}

/**
 * @param {ArrayLike<unknown>} values
 * @param {number} length
 * @param {(i: number) => Writer} writerAt
 */
function elements(values, length, writerAt) {
  let i = 0;
  try {
    for (; i < length; i++) writerAt(i)(values[i]);
  } catch (error) {
    throw within(error, `[${i}]`);
  }
}

/** @param {any} value */
function lengthOf(value) {
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value)) throw mismatch("an array", value);
  return /** @type {number} */ (value.length);
}

/**
 * @param {Writer} write
 * @returns {Writer}
 */
export function list(write) {
  return (values) => {
    const length = lengthOf(values);
    put(length);
    elements(values, length, () => write);
  };
}

/**
 * @param {Writer[]} writers
 * @returns {Writer}
 */
export function tuple(...writers) {
  return (values) => {
    if (lengthOf(values) !== writers.length) throw new Mismatch(`must have ${writers.length} elements, not ${values.length}`);
    elements(values, writers.length, (i) => writers[i]);
  };
}

/**
 * @param {Writer} write
 * @param {number} length
 */
export const repeated = (write, length) => tuple(...Array(length).fill(write));

/**
 * @param {Writer} key
 * @param {Writer} value
 * @returns {Writer}
 */
export function map(key, value) {
  const write = list(tuple(key, value));
  return (entries) => {
    if (!(entries instanceof Map)) throw mismatch("a Map", entries);
    write([...entries]);
  };
}

/**
 * Writes a flat list of numbers.
 * @param {any} Type
 * @param {number} width numbers for each of Go's elements
 * @returns {Writer}
 */
export function packed(Type, width) {
  const whole = Type !== Float64Array && Type !== Float32Array;
  return (values) => {
    if (Type === Uint8Array && values instanceof ArrayBuffer) values = new Uint8Array(values);
    const length = lengthOf(values);
    if (length % width !== 0) throw new Mismatch(`has ${length} numbers, which is not a multiple of ${width}`);
    put(length / width);
    const numbers = block(Type, length);
    if (values instanceof Type) return numbers.set(values);
    for (let i = 0; i < length; i++) {
      const value = values[i];
      if (typeof value === "number") numbers[i] = value;
      if (typeof value !== "number" || (whole && numbers[i] !== value)) throw within(mismatch(whole ? `a number that fits a ${Type.name}` : "a number", value), `[${i}]`);
    }
  };
}

/**
 * Writes vectors, which are objects or a flat list of their components.
 * @param {Writer} write
 * @param {number} width
 * @returns {Writer}
 */
export function vectors(write, width) {
  const asObjects = list(write);
  const asNumbers = packed(Float64Array, width);
  return (values) => (typeof values?.[0] === "object" ? asObjects : asNumbers)(values);
}

/**
 * @param {any} Type
 * @param {boolean} nullable
 * @returns {Writer}
 */
export function handle(Type, nullable) {
  return (value) => {
    if (value instanceof Type) {
      if (value[link].number === 0) throw new ScreeError(`this ${Type.name} has been freed`, "freed");
      put(value[link].number);
    } else if (nullable && (value === null || (value === undefined && !("valid" in Type.prototype)))) {
      put(0);
    } else {
      throw mismatch(`a ${Type.name}`, value);
    }
  };
}

/**
 * @param {import("./channel.js").Reader[]} parameters
 * @param {Writer} result
 * @returns {Writer}
 */
export function callback(parameters, result) {
  return (value) => {
    if (typeof value !== "function") throw mismatch("a function", value);
    put(keepCallback(() => result(value(...parameters.map((read) => read())))));
  };
}
