import { byID, make, paintTrack, sections } from "./dom.js";

/** @import { Control, Send } from "../protocol.js" */

/** @typedef {{ element: HTMLElement, show: (value: number) => void }} Widget */
/** @typedef {(control: Control, set: (value: number) => void) => Widget} Builder */

const MOST_ROWS = 6;

/**
 * @param {Control} control
 * @param {(value: number) => void} set
 * @param {number} size how many rows show, or 0 for a menu
 * @returns {Widget}
 */
function selector({ kind, label, choices = [], captions = choices }, set, size) {
  const select = make("select", { ariaLabel: label, size }, ...choices.map((value, i) => make("option", { value }, captions[i])));
  select.onchange = () => set(select.selectedIndex);
  const show = (/** @type {number} */ value) => {
    if (select.selectedIndex !== value) select.selectedIndex = value;
  };
  return { element: make("label", { className: kind }, label, select), show };
}

/** @type {Record<Control["kind"], Builder>} */
const BUILDERS = {
  slider({ label, min, max, step, unit }, set) {
    const input = make("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}`, ariaLabel: label });
    const output = make("span", {});
    const show = (/** @type {number} */ value) => {
      input.valueAsNumber = value;
      output.textContent = `${input.value} ${unit ?? ""}`.trim();
      paintTrack(input);
    };
    input.oninput = () => {
      show(input.valueAsNumber);
      set(input.valueAsNumber);
    };
    return { element: make("label", { className: "slider" }, make("div", {}, label), output, input), show };
  },

  field({ label, min, max, unit }, set) {
    const input = make("input", { type: "number", min: `${min}`, max: `${max}`, step: "any", ariaLabel: label });
    input.onchange = () => Number.isFinite(input.valueAsNumber) && set(input.valueAsNumber);
    const show = (/** @type {number} */ value) => {
      if (document.activeElement !== input) input.valueAsNumber = value;
    };
    return { element: make("label", { className: "field" }, unit ? `${label}, ${unit}` : label, input), show };
  },

  switch({ label }, set) {
    const input = make("input", { type: "checkbox", role: "switch", ariaLabel: label });
    input.onchange = () => set(Number(input.checked));
    return { element: make("label", { className: "switch" }, label, input), show: (value) => (input.checked = value !== 0) };
  },

  choice({ label, choices = [] }, set) {
    const inputs = choices.map((value, i) => make("input", { type: "radio", name: label, value, onchange: () => set(i) }));
    const options = inputs.map((input) => make("label", {}, input, input.value));
    return {
      element: make("fieldset", {}, make("legend", {}, label), make("div", { className: "choices" }, ...options)),
      show: (value) => (inputs[value].checked = true),
    };
  },

  menu: (control, set) => selector(control, set, 0),
  list: (control, set) => selector(control, set, Math.min(control.max + 1, MOST_ROWS)),
};

/** A stage's sliders, switches and choices. One that stays is left in place, with its focus and its scrolling. */
export class Controls {
  /** @type {Map<string, Widget>} by all of the control but its value */
  #widgets = new Map();
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {Control[]} controls
   * @param {boolean} current whether they have heard all that the user has done. If not, their values would undo it.
   */
  show(controls, current) {
    const keys = controls.map((control) => JSON.stringify({ ...control, value: 0 }));
    if (keys.join() !== [...this.#widgets.keys()].join()) this.#arrange(controls, keys);
    if (current) controls.forEach(({ value }, i) => this.#widgets.get(keys[i])?.show(value));
  }

  /**
   * @param {Control[]} controls
   * @param {string[]} keys
   */
  #arrange(controls, keys) {
    const rows = controls.map((control, i) => ({ group: control.group, widget: this.#widgets.get(keys[i]) ?? this.#build(control) }));
    this.#widgets = new Map(rows.map(({ widget }, i) => [keys[i], widget]));
    const panel = byID("controls");
    const focused = document.activeElement;
    const scrolled = [...panel.querySelectorAll("select")].map((list) => ({ list, top: list.scrollTop }));
    panel.replaceChildren(...sections(rows, (members) => members.map(({ widget }) => widget.element)));
    for (const { list, top } of scrolled) list.scrollTop = top;
    if (focused instanceof HTMLElement && panel.contains(focused)) focused.focus({ preventScroll: true });
  }

  /** @param {Control} control */
  #build(control) {
    const widget = BUILDERS[control.kind](control, (value) => this.#send({ do: "set", name: control.label, value }));
    widget.show(control.value);
    return widget;
  }
}
