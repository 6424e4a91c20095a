import { scale } from "../render/math.js";
import { byID } from "../ui/dom.js";
import { isForControl } from "./focus.js";

/** @import { Send } from "../protocol.js" */
/** @import { Camera } from "../render/camera.js" */

/** The keys that walk and drive, and their twins on the screen. They go by place, whatever the keyboard's layout. */
export class Steering {
  /** @type {Set<string>} */
  #held = new Set();
  #pad = byID("pad");
  #buttons = new Map([...this.#pad.querySelectorAll("button")].map((button) => [button.dataset.key ?? "", button]));
  #camera;
  #send;

  /**
   * @param {Camera} camera
   * @param {Send} send
   */
  constructor(camera, send) {
    this.#camera = camera;
    this.#send = send;
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || isForControl(event) || this.#pad.hidden || !this.#buttons.has(event.code)) return;
      event.preventDefault();
      this.#set(event.code, true);
    });
    addEventListener("keyup", (event) => this.#set(event.code, false));
    addEventListener("blur", () => this.#held.forEach((key) => this.#set(key, false)));
    for (const [key, button] of this.#buttons) {
      button.tabIndex = -1;
      button.onpointerdown = () => this.#set(key, true);
      button.onpointerup = button.onpointerleave = button.onpointercancel = () => this.#set(key, false);
    }
  }

  /** @param {string | undefined} action what the stage's action key does, if it is steered */
  offer(action) {
    this.#held.forEach((key) => this.#set(key, false));
    this.#pad.hidden = !action;
    byID("action").textContent = `E ${action}`;
  }

  /** @type {(key: string, down: boolean) => void} */
  #set(key, down) {
    const button = this.#buttons.get(key);
    if (!button || this.#pad.hidden || this.#held.has(key) === down) return;
    if (down) this.#held.add(key);
    else this.#held.delete(key);
    button.classList.toggle("held", down);
    this.#tell();
  }

  /** Forward is where the camera looks, so it changes as that turns. */
  turn() {
    if (this.#held.size > 0) this.#tell();
  }

  #tell() {
    const level = (/** @type {string} */ code) => Number(this.#held.has(code));
    this.#send({
      do: "steer",
      keys: [level("KeyD") - level("KeyA"), level("KeyW") - level("KeyS")],
      value: level("KeyE"),
      direction: scale(this.#camera.axes.back, -1),
    });
  }
}
