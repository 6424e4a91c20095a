import { byID } from "../ui/dom.js";

/** @import { Send } from "../protocol.js" */
/** @import { Camera } from "../render/camera.js" */

/** The tool in use, and what it holds. Only the server knows what is under the pointer, so a press waits for its answer. */
export class Hand {
  tool = "";
  /** @type {"empty" | "asking" | "holding"} */
  state = "empty";
  /** @type {string[]} */
  #tools = [];
  /** @type {[number, number] | undefined} */
  #unsentMove;
  #buttons = [...byID("tools").querySelectorAll("button")];
  #camera;
  #send;

  /**
   * @param {Camera} camera
   * @param {Send} send
   */
  constructor(camera, send) {
    this.#camera = camera;
    this.#send = send;
    for (const button of this.#buttons) button.onclick = () => this.choose(button.dataset.tool ?? "");
  }

  /** @param {string[]} tools those that the stage has now */
  offer(tools) {
    this.#tools = tools;
    byID("tools").hidden = tools.length < 2;
    for (const button of this.#buttons) button.hidden = !tools.includes(button.dataset.tool ?? "");
    if (!tools.includes(this.tool)) this.restart();
  }

  /** @param {string} [tool] to begin a stage with, if it has it */
  restart(tool = "") {
    this.state = "empty";
    this.tool = this.#tools[0] ?? "";
    this.choose(tool);
  }

  /** @param {string} tool */
  choose(tool) {
    if (this.#tools.includes(tool)) this.tool = tool;
    byID("canvas").dataset.tool = this.tool;
    for (const button of this.#buttons) button.ariaPressed = `${button.dataset.tool === this.tool}`;
  }

  /** @type {(x: number, y: number) => void} */
  press(x, y) {
    if (!this.tool) return;
    if (this.tool === "drag") this.state = "asking";
    this.#send({ do: "press", name: this.tool, ...this.#camera.ray(x, y) });
  }

  /** @param {boolean} held */
  answer(held) {
    if (this.state !== "asking") return;
    this.state = held ? "holding" : "empty";
  }

  /**
   * A mouse reports far more often than the world steps, so only the last move of a frame is sent.
   * @type {(x: number, y: number) => void}
   */
  move(x, y) {
    if (!this.#unsentMove) requestAnimationFrame(() => this.#flush());
    this.#unsentMove = [x, y];
  }

  #flush() {
    if (this.#unsentMove && this.state !== "empty") this.#send({ do: "move", ...this.#camera.ray(...this.#unsentMove) });
    this.#unsentMove = undefined;
  }

  release() {
    this.#flush();
    if (this.state !== "empty") this.#send({ do: "release" });
    this.state = "empty";
  }
}
