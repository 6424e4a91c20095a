// Times scree beside Rapier and Jolt, each at its default settings on one thread, with sleep off.
//
//   node race.js [--rounds 3] [--steps N] [--engine scree] [SCENE...]

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { scenes } from "./scenes.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" }, steps: { type: "string" }, engine: { type: "string" } },
});

/** @typedef {{ milliseconds: number, processor: number, meanHeight: number }} Result */

/** @type {(engine: string, name: string) => Promise<Result>} */
async function time(engine, name) {
  const scene = scenes[name]();
  const steps = Number(values.steps ?? scene.steps);
  /** @type {import("./scenes.js").Simulation} */
  const simulation = (await import(`./${engine}.js`)).load(scene);
  const [start, before] = [performance.now(), process.cpuUsage()];
  for (let i = 0; i < steps; i++) simulation.step();
  const [elapsed, { user, system }] = [performance.now() - start, process.cpuUsage(before)];
  const heights = simulation.heights();
  return { milliseconds: elapsed / steps, processor: (user + system) / 1000 / steps, meanHeight: heights.reduce((a, b) => a + b) / heights.length };
}

/** @type {(engine: string, name: string) => Result} a process of its own, so that no engine inherits another's garbage */
function timeApart(engine, name) {
  const steps = values.steps ? ["--steps", values.steps] : [];
  return JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--engine", engine, ...steps, name], { encoding: "utf8" }));
}

for (const name of positionals.length > 0 ? positionals : Object.keys(scenes)) {
  if (!Object.hasOwn(scenes, name)) throw new Error(`there is no scene ${name}; there are ${Object.keys(scenes).join(", ")}`);
  if (values.engine) {
    console.log(JSON.stringify(await time(values.engine, name)));
    continue;
  }
  /** @type {Record<string, Result>} */
  const best = {};
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const engine of ["scree", "rapier", "jolt"]) {
      const result = timeApart(engine, name);
      if (!best[engine] || result.milliseconds < best[engine].milliseconds) best[engine] = result;
    }
  }
  console.log(`${name}: scree takes ${(best.scree.milliseconds / Math.min(best.rapier.milliseconds, best.jolt.milliseconds)).toFixed(2)} of the faster's time`);
  for (const [engine, { milliseconds, processor, meanHeight }] of Object.entries(best)) {
    console.log(`  ${engine.padEnd(6)} ${milliseconds.toFixed(2).padStart(6)} ms a step (${processor.toFixed(2)} of processor time), mean height at the end ${meanHeight.toFixed(2)} m`);
  }
}
