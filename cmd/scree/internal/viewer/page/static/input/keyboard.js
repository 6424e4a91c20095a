import { byID } from "../ui/dom.js";
import { isForControl } from "./focus.js";

/** @import { Camera } from "../render/camera.js" */
/** @import { Gallery } from "../ui/gallery.js" */
/** @import { Transport } from "../ui/transport.js" */
/** @import { Hand } from "./hand.js" */

/** How far one press of an arrow goes, in pixels. */
const STRIDE = 18;
const ZOOM = 1.15;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-STRIDE, 0], ArrowRight: [STRIDE, 0], ArrowUp: [0, -STRIDE], ArrowDown: [0, STRIDE] };

/**
 * Gives a key to everything that a pointer can do.
 * @param {{ camera: Camera, hand: Hand, transport: Transport, gallery: Gallery }} page
 */
export function watchKeyboard({ camera, hand, transport, gallery }) {
  const canvas = byID("canvas");
  const help = byID("help", HTMLDialogElement);
  byID("ask-help").onclick = () => help.showModal();

  /** @type {Record<string, (() => void) | undefined>} */
  const anywhere = {
    "1": () => hand.choose("drag"),
    "2": () => hand.choose("throw"),
    "3": () => hand.choose("carve"),
    "+": () => camera.zoom(1 / ZOOM),
    "=": () => camera.zoom(1 / ZOOM),
    "-": () => camera.zoom(ZOOM),
    ".": () => transport.step(),
    ",": () => transport.stepBack(),
    "[": () => gallery.turn(-1),
    "]": () => gallery.turn(1),
    "?": () => help.showModal(),
    "f": () => camera.frame(),
    "o": () => byID("choose").click(),
    "r": () => transport.reset(),
    "escape": () => {
      hand.release();
      gallery.closeDrawer();
    },
  };

  /**
   * The keys that do what a pointer does in the picture.
   * @param {KeyboardEvent} event
   */
  const onPicture = (event) => {
    const arrow = ARROWS[event.key];
    const center = /** @type {const} */ ([camera.width / 2, camera.height / 2]);
    if (event.key === " ") {
      if (!event.repeat) transport.togglePause();
      return true;
    }
    if (!arrow && event.key !== "Enter") return false;
    canvas.dataset.keys = "";
    canvas.focus();
    if (!arrow) {
      if (hand.state === "empty") hand.press(...center);
      else hand.release();
    } else if (event.shiftKey || hand.state !== "empty") {
      camera.pan(-arrow[0], -arrow[1]);
      hand.move(...center);
    } else camera.orbit(-arrow[0], -arrow[1]);
    return true;
  };

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || help.open || isForControl(event)) return;
    const action = anywhere[event.key.toLowerCase()];
    action?.();
    if (action || onPicture(event)) event.preventDefault();
  });
  // Some browsers press a button as Space comes up.
  addEventListener("keyup", (event) => event.key === " " && !help.open && !isForControl(event) && event.preventDefault());
}
