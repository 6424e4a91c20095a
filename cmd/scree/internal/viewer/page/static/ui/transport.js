import { byID, paintTrack, setText } from "./dom.js";

/** @import { Clock, Send } from "../protocol.js" */

/** Pause, step, reset, slow motion and the timeline. */
export class Transport {
  /** @type {Clock | undefined} */
  #clock;
  #scrubbing = false;
  #timeline = byID("timeline", HTMLInputElement);
  #speed = byID("speed", HTMLSelectElement);
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    byID("pause").onclick = () => this.togglePause();
    byID("step").onclick = () => this.step();
    byID("reset").onclick = () => this.reset();
    this.#speed.onchange = () => send({ do: "speed", value: Number(this.#speed.value) });
    this.#timeline.oninput = () => send({ do: "seek", value: this.#timeline.valueAsNumber });
    this.#timeline.onpointerdown = () => (this.#scrubbing = true);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.#scrubbing = false));
    this.#timeline.onkeydown = (event) => {
      if (event.key === "ArrowLeft") this.stepBack();
      else if (event.key === "ArrowRight") this.step();
      else return;
      event.preventDefault();
    };
  }

  togglePause() {
    this.#send({ do: "toggle" });
  }

  step() {
    this.#send({ do: "step" });
  }

  /** Goes to the last snapshot before now. */
  stepBack() {
    const clock = this.#clock;
    if (clock?.step) this.#send({ do: "seek", value: clock.time * (1 - 1 / clock.step) });
  }

  reset() {
    this.#send({ do: "reset" });
  }

  /**
   * @param {Clock | undefined} clock
   * @param {boolean} current whether it has heard all that the user has done
   */
  show(clock, current) {
    this.#clock = clock;
    byID("transport").hidden = !clock;
    if (!clock) return;
    if (current && this.#speed.value !== `${clock.speed}`) this.#speed.value = `${clock.speed}`;
    byID("pause").ariaPressed = `${clock.paused}`;
    setText(byID("time"), `${clock.time.toFixed(2)} s`);
    this.#timeline.max = `${clock.end}`;
    if (!this.#scrubbing) this.#timeline.valueAsNumber = clock.time;
    paintTrack(this.#timeline);
  }
}
