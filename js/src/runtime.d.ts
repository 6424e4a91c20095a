import type { ErrorCode } from "./index.js";

/** Where `scree.wasm` is, or its contents. */
export type Source = string | URL | Response | BufferSource | WebAssembly.Module;

/** Loads the engine, by default from `scree.wasm` beside this module. Await it before anything else. Later calls do nothing. */
export function init(source?: Source | Promise<Source>): Promise<void>;

/** Collects the engine's garbage, and returns the bytes that are in use, and those that WebAssembly has reserved and can use again. */
export function memory(): { used: number; reserved: number };

/** What the engine refused, or a handle that can no longer be used. An argument of the wrong type is a TypeError or a RangeError instead. */
export class ScreeError extends Error {
  /** The cause, if it is one of those that can be told apart. */
  readonly code: ErrorCode | "freed" | "stopped" | undefined;
}

/** An object that lives in the engine. There is one for each thing, so handles compare with `===`. */
export abstract class Handle {
  /**
   * Lets go of it now, and not when it is garbage collected. What the engine still uses, such as the shape
   * of a body, stays for that use. Freeing a world frees the handles of its bodies, joints, characters and vehicles.
   */
  free(): void;
}

/** Options as they are read back, with every field present. */
export type Filled<T> = { [K in keyof T]-?: T[K] };

export type Milliseconds = number;
