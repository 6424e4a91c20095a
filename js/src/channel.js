// Calls into Go. Arguments and results cross in one array of 8-byte words in Go's memory, which is
// used as a stack so that a callback or a getter can call in meanwhile. internal/bridge is the other end.

/** @typedef {(value: any) => void} Writer */
/** @typedef {(into?: any) => any} Reader */
/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(index: number, start: number, end: number) => number} call
 * @property {(count: number) => void} reserve
 * @property {(handle: number) => void} release
 * @property {() => number} used
 */

/** What the engine refused, or a handle that can no longer be used. */
export class ScreeError extends Error {
  /**
   * @param {string} message
   * @param {string} [code]
   */
  constructor(message, code) {
    super(message);
    this.name = "ScreeError";
    this.code = code;
  }
}

/** An argument of the wrong type. Each container that it passes out through adds to its path. */
export class Mismatch {
  /**
   * @param {string} problem
   * @param {new (message: string) => Error} [kind]
   */
  constructor(problem, kind = TypeError) {
    this.problem = problem;
    this.kind = kind;
    this.path = "";
  }
}

/**
 * @param {unknown} error
 * @param {string} step
 */
export function within(error, step) {
  if (error instanceof Mismatch) error.path = step + error.path;
  return error;
}

/**
 * @param {unknown} error
 * @param {string} label
 */
function explained(error, label) {
  return error instanceof Mismatch ? new error.kind(`${label}: ${error.path} ${error.problem}`) : error;
}

/** @type {Exports | undefined} */
let go;
let absence = "scree is not loaded: await init() first";

export function engine() {
  if (!go) throw new ScreeError(absence);
  return go;
}

/** @param {Exports} exports */
export function connect(exports) {
  go = exports;
  go._initialize();
  go.reserve(1 << 12);
}

/** @param {string} reason why no call can be made from now on */
export function disconnect(reason) {
  go = undefined;
  absence = reason;
}

export const connected = () => go !== undefined;

/** The words. A growing memory empties the view, and then it is made again. */
export let words = new Float64Array(0);
let address = 0;
let capacity = 0;
let at = 0;

/**
 * Returns the place of the next words, after which `words` holds them.
 * @param {number} count
 */
export function take(count) {
  const start = at;
  at += count;
  if (at > words.length) {
    if (at > capacity) engine().reserve(at);
    words = new Float64Array(engine().memory.buffer, address, capacity);
  }
  return start;
}

/**
 * Returns a view of the next numbers, which start on a word.
 * @template {{ BYTES_PER_ELEMENT: number, new (buffer: ArrayBuffer, offset: number, length: number): any }} T
 * @param {T} Type
 * @param {number} length
 * @returns {InstanceType<T>}
 */
export function block(Type, length) {
  const start = take(Math.ceil((length * Type.BYTES_PER_ELEMENT) / 8));
  return new Type(engine().memory.buffer, address + 8 * start, length);
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function readNumber() {
  const place = take(1);
  return words[place];
}

export function readText() {
  return decoder.decode(block(Uint8Array, readNumber()));
}

export function nothing() {}

/** @type {{ label: string, names: string[], writers: Writer[], read: Reader }[]} */
let calls = [];

/** @param {[string, Record<string, Writer>, Reader][]} table the label, parameters and result of each call */
export function define(table) {
  calls = table.map(([label, parameters, read]) => ({ label, names: Object.keys(parameters), writers: Object.values(parameters), read }));
}

/** @type {{ error: unknown } | undefined} the first exception of a callback in the current call */
let thrown;

/**
 * @param {number} index
 * @param {unknown[]} values the arguments, and perhaps after them an array for the result
 */
export function call(index, ...values) {
  const { label, names, writers, read } = calls[index];
  const start = at;
  const outer = thrown;
  let i = 0;
  try {
    engine();
    for (; i < writers.length; i++) writers[i](values[i]);
    thrown = undefined;
    const ok = engine().call(index, start, at);
    const late = /** @type {{ error: unknown } | undefined} */ (thrown);
    // The result is read even so, since the handles in it are JavaScript's to free.
    const result = ok ? read(values[i]) : undefined;
    if (late) throw late.error;
    if (ok) return result;
    const code = readText();
    throw new ScreeError(`${label}: ${readText()}`, code || undefined);
  } catch (error) {
    throw explained(within(error, names[i] ?? "into"), label);
  } finally {
    at = start;
    thrown = outer;
    while (chores.length > 0 && go) chores.pop()?.();
  }
}

/** @type {(() => void)[]} */
const chores = [];

/** @param {() => void} chore makes calls of its own, which would overwrite the results that are being read */
export function afterCall(chore) {
  chores.push(chore);
}

/** @type {Map<number, () => void>} */
const callbacks = new Map();
let lastCallback = 0;

/** @param {() => void} callback reads its arguments and writes its results */
export function keepCallback(callback) {
  do lastCallback = (lastCallback + 1) & 0x7fffffff;
  while (callbacks.has(lastCallback));
  callbacks.set(lastCallback, callback);
  return lastCallback;
}

/** What Go calls. */
export const host = {
  /**
   * The words have moved to a larger array.
   * @param {number} pointer
   * @param {number} count
   */
  moved(pointer, count) {
    address = pointer >>> 0;
    capacity = count;
    words = new Float64Array(0);
  },

  /**
   * Runs a callback. No exception may pass through Go, so one is kept until the call has returned.
   * @param {number} id
   * @param {number} start
   */
  invoke(id, start) {
    const outer = at;
    at = start;
    try {
      callbacks.get(id)?.();
      return 1;
    } catch (error) {
      thrown ??= { error: explained(within(error, "its result"), "a callback") };
      return 0;
    } finally {
      at = outer;
    }
  },

  /** @param {number} id a callback that Go no longer holds */
  forget(id) {
    callbacks.delete(id);
  },
};
