import { byID, setText } from "./dom.js";

/** A line over the picture. Dismissing it hides it until it has something else to say. */
export class Banner {
  #text = "";
  #dismissed = false;
  #box;
  #words;

  /** @param {"error" | "notice"} id */
  constructor(id) {
    this.#box = byID(id);
    this.#words = byID(`${id}-text`);
    byID(`${id}-dismiss`).onclick = () => {
      this.#dismissed = true;
      this.show(this.#text);
    };
  }

  /** @param {string} text or "" for none */
  show(text) {
    this.#dismissed &&= text === this.#text;
    this.#text = text;
    setText(this.#words, text);
    this.#box.hidden = !text || this.#dismissed;
  }

  /** Lets it say the same again. */
  rearm() {
    this.#dismissed = false;
  }
}
