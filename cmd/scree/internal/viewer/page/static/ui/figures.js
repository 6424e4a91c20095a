import { byID, make, sections, setText } from "./dom.js";

/** @import { Phase, Readout } from "../protocol.js" */

const PHASE_COLORS = [0x4a7fcb, 0x2e9e98, 0xe2703f, 0xedb348, 0xa065a8];

/**
 * @param {HTMLElement} element
 * @param {number | undefined} color
 */
function keyed(element, color) {
  if (color) {
    element.classList.add("keyed");
    element.style.setProperty("--key", `#${color.toString(16).padStart(6, "0")}`);
  }
  return element;
}

/** The numbers beside the picture. Its elements are rebuilt only when the names change. */
export class Figures {
  #names = "";
  /** @type {HTMLElement[]} */
  #values = [];
  #headline = "";

  /** @param {Readout[]} readouts */
  show(readouts) {
    const names = JSON.stringify(readouts.map(({ group, name, color }) => [group, name, color]));
    if (names !== this.#names) {
      this.#names = names;
      this.#values = readouts.map(() => make("dd", {}));
      const rows = readouts.map((readout, i) => ({
        group: readout.group,
        cells: [keyed(make("dt", {}, readout.name), readout.color), this.#values[i]],
      }));
      byID("readouts").replaceChildren(...sections(rows, (members) => [make("dl", {}, ...members.flatMap((row) => row.cells))]));
    }
    readouts.forEach(({ value }, i) => setText(this.#values[i], value));
    const main = readouts.filter(({ headline }) => headline);
    if (JSON.stringify(main) === this.#headline) return;
    this.#headline = JSON.stringify(main);
    byID("headline").replaceChildren(...main.map(({ name, value }) => make("span", {}, `${name} `, make("b", {}, value))));
  }
}

/**
 * Shows what each phase of a step costs, as a bar and a list.
 * @param {Phase[]} phases
 */
export function showPhases(phases) {
  byID("cost").hidden = phases.length === 0;
  const [bar, list] = [byID("cost-bar"), byID("phases")];
  if (bar.childElementCount !== phases.length) {
    bar.replaceChildren(...phases.map((_, i) => keyed(make("span", {}), PHASE_COLORS[i])));
    list.replaceChildren(...phases.flatMap(({ name }, i) => [keyed(make("dt", {}, name), PHASE_COLORS[i]), make("dd", {})]));
  }
  const total = phases.reduce((sum, { time }) => sum + time, 0);
  const spell = (/** @type {number} */ nanoseconds) =>
    total < 1e6 ? `${(nanoseconds / 1e3).toFixed(0)} µs` : `${(nanoseconds / 1e6).toFixed(2)} ms`;
  bar.querySelectorAll("span").forEach((span, i) => (span.style.flexGrow = `${phases[i].time}`));
  list.querySelectorAll("dd").forEach((cell, i) => setText(cell, spell(phases[i].time)));
  setText(byID("cost-total"), spell(total));
}

/**
 * @param {number} metres a power of ten, or 0 if there is no grid
 */
export function showScale(metres) {
  /** @type {[number, string][]} */
  const units = [[1e3, "km"], [1, "m"], [1e-2, "cm"], [1e-3, "mm"]];
  const [size, name] = units.find(([size]) => metres > 0.99 * size) ?? [1e-6, "µm"];
  setText(byID("scale"), metres ? `grid ${Number((metres / size).toPrecision(1))} ${name}` : "");
}
