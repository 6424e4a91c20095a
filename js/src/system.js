// The few system calls of Go's runtime, by the conventions of WASI. There are no files, arguments or variables.

import { ScreeError, disconnect } from "./channel.js";

const success = 0;
const badDescriptor = 8;
const notImplemented = 52;

/**
 * @param {() => WebAssembly.Memory} memory
 * @returns {Record<string, Function>}
 */
export function system(memory) {
  const view = () => new DataView(memory().buffer);
  let printed = "";

  /**
   * @param {number} count
   * @param {number} size
   */
  function none(count, size) {
    view().setUint32(count >>> 0, 0, true);
    view().setUint32(size >>> 0, 0, true);
    return success;
  }

  /** @type {Record<string | symbol, Function>} */
  const calls = {
    args_sizes_get: none,
    environ_sizes_get: none,
    fd_prestat_get: () => badDescriptor,
    sched_yield: () => success,

    /** @type {(clock: number, precision: bigint, result: number) => number} */
    clock_time_get(clock, _precision, result) {
      const milliseconds = clock === 0 ? Date.now() : performance.now() + 1;
      view().setBigUint64(result >>> 0, BigInt(Math.round(milliseconds * 1e6)), true);
      return success;
    },

    /**
     * Only seeds hash tables.
     * @type {(start: number, length: number) => number}
     */
    random_get(start, length) {
      crypto.getRandomValues(new Uint8Array(memory().buffer, start >>> 0, length));
      return success;
    },

    /**
     * Go's runtime sleeps only to pace itself, and looks at the clock again on waking.
     * @type {(subscriptions: number, events: number, count: number, result: number) => number}
     */
    poll_oneoff(_subscriptions, _events, _count, result) {
      view().setUint32(result >>> 0, 0, true);
      return success;
    },

    /**
     * Only the runtime writes, as it dies.
     * @type {(descriptor: number, pieces: number, count: number, result: number) => number}
     */
    fd_write(_descriptor, pieces, count, result) {
      let written = 0;
      for (let piece = pieces >>> 0; count-- > 0; piece += 8) {
        const bytes = new Uint8Array(memory().buffer, view().getUint32(piece, true), view().getUint32(piece + 4, true));
        printed += new TextDecoder().decode(bytes);
        written += bytes.length;
      }
      view().setUint32(result >>> 0, written, true);
      return success;
    },

    proc_exit() {
      const reason = `scree has stopped, and its worlds are lost: ${printed}`;
      disconnect(reason);
      throw new ScreeError(reason, "stopped");
    },
  };
  return new Proxy(calls, { get: (_, name) => calls[name] ?? (() => notImplemented) });
}
