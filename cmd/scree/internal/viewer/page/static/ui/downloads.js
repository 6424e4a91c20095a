import { byID, make, setText } from "./dom.js";

/** @import { Format, Send } from "../protocol.js" */

/** The formats that the stage can write, and the command that writes the chosen one. */
export class Downloads {
  /** @type {Format[]} */
  #formats = [];
  /** What the user last chose, which a stage may offer again. */
  #wanted = "";
  #menu = byID("formats", HTMLSelectElement);
  #button = byID("download", HTMLButtonElement);

  /** @param {Send} send */
  constructor(send) {
    this.#button.onclick = () => send({ do: "download", name: this.#menu.value });
    this.#menu.onchange = () => {
      this.#wanted = this.#menu.value;
      this.offer(this.#formats);
    };
  }

  /** @param {Format[]} formats */
  offer(formats) {
    const names = formats.map(({ name }) => name);
    if (names.join() !== this.#formats.map(({ name }) => name).join()) {
      this.#menu.replaceChildren(...names.map((name) => make("option", {}, name)));
    }
    this.#formats = formats;
    this.#menu.selectedIndex = Math.max(names.indexOf(this.#wanted), 0);
    byID("downloads").hidden = formats.length === 0;
    setText(byID("command"), formats[this.#menu.selectedIndex]?.command ?? "");
  }

  /** @param {boolean} busy */
  wait(busy) {
    this.#button.disabled = busy;
  }
}

/**
 * @param {string} name
 * @param {ArrayBuffer} content
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
