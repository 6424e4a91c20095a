// Readers of what Go has written.

import { Mismatch, ScreeError, block, call, readNumber, readText, take, words } from "./channel.js";
import { Handle, wrap } from "./handles.js";

/** @typedef {import("./channel.js").Reader} Reader */

export { readNumber as number, readText as text };

export const flag = () => readNumber() !== 0;

export const bits = () => block(BigUint64Array, 1)[0];

/** Reads a uint64 that counts something. */
export function count() {
  const [low, high] = block(Uint32Array, 2);
  if (high >= 2 ** 21) throw new ScreeError(`${(BigInt(high) << 32n) + BigInt(low)} is too large for a number`);
  return high * 2 ** 32 + low;
}

/** @param {Reader} read */
export const optional = (read) => () => (flag() ? read() : null);

/**
 * @param {Reader} read
 * @param {number} length
 */
export function repeated(read, length) {
  return () => {
    const values = [];
    while (values.length < length) values.push(read());
    return values;
  };
}

/** @param {Reader} read */
export const list = (read) => () => repeated(read, readNumber())();

/** @param {Reader} read */
export function sequence(read) {
  return () => {
    const values = [];
    while (flag()) values.push(read());
    return values;
  };
}

/** @param {Reader[]} readers */
export const tuple = (...readers) => () => readers.map((read) => read());

/**
 * @param {Reader} key
 * @param {Reader} value
 */
export const map = (key, value) => () => new Map(/** @type {[any, any][]} */ (list(tuple(key, value))()));

/**
 * Reads a typed array: a new one, or the start of the caller's.
 * @param {any} Type
 * @param {number} width numbers for each of Go's elements
 * @returns {Reader}
 */
export function packed(Type, width) {
  return (into) => {
    const numbers = block(Type, width * readNumber());
    if (into === undefined) return numbers.slice();
    if (!(into instanceof Type || into instanceof Float32Array)) throw new Mismatch(`must be a ${Type.name}`);
    if (into.length < numbers.length) throw new Mismatch(`holds ${into.length} numbers, and ${numbers.length} are needed`, RangeError);
    into.set(numbers);
    return into;
  };
}

/** @param {import("./handles.js").Class} Type */
export function handle(Type) {
  return () => {
    const place = take(2);
    return words[place] === 0 ? null : wrap(Type, words[place], words[place + 1]);
  };
}

/** @param {number} index of the call that runs a function of Go's */
export function action(index) {
  return () => {
    const held = handle(Handle)();
    return held && (() => call(index, held));
  };
}
