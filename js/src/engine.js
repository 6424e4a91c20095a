// Loads the WebAssembly.

import { ScreeError, connect, engine, host } from "./channel.js";
import { system } from "./system.js";

/** @typedef {string | URL | Response | BufferSource | WebAssembly.Module} Source */

/**
 * @param {Source} source
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(source) {
  if (source instanceof URL && source.protocol === "file:") {
    // An import of node:fs would trouble bundlers.
    source = await /** @type {any} */ (globalThis).process.getBuiltinModule("node:fs/promises").readFile(source);
  }
  if (typeof source === "string" || source instanceof URL) source = await fetch(source);
  if (source instanceof WebAssembly.Module) return source;
  if (!(source instanceof Response)) return WebAssembly.compile(source);
  if (!source.ok) throw new ScreeError(`${source.url}: ${source.status} ${source.statusText}`);
  // Compiling while it arrives needs the right type, which not every server sends.
  if (source.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(source);
  return WebAssembly.compile(await source.arrayBuffer());
}

/** @param {Source | Promise<Source>} source */
async function load(source) {
  const imports = { scree: host, wasi_snapshot_preview1: system(() => exports.memory) };
  const instance = await WebAssembly.instantiate(await compile(await source), imports);
  const exports = /** @type {import("./channel.js").Exports} */ (/** @type {unknown} */ (instance.exports));
  connect(exports);
}

/** @type {Promise<void> | undefined} */
let loading;

/** @param {Source | Promise<Source>} [source] */
export function init(source) {
  loading ??= load(source ?? new URL("./scree.wasm", import.meta.url)).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function memory() {
  return { used: engine().used(), reserved: engine().memory.buffer.byteLength };
}
