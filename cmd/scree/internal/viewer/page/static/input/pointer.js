/** @import { Camera } from "../render/camera.js" */
/** @import { Hand } from "./hand.js" */

/** A press that strays further, in pixels, is a drag and not a click. */
const CLICK_SLOP = 5;
const ZOOM_PER_PIXEL = 0.0012;
const PIXELS_PER_LINE = 30;

/**
 * Lets a mouse, a pen or fingers move the camera and use the hand.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Hand} hand
 */
export function watchPointer(canvas, camera, hand) {
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let panning = false;
  let travelled = 0;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    delete canvas.dataset.keys;
    hand.release();
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    panning = event.button !== 0 || event.shiftKey || pointers.size > 1;
    travelled = 0;
    if (!panning && hand.tool === "drag") hand.press(event.offsetX, event.offsetY);
  };

  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const now = { x: event.offsetX, y: event.offsetY };
    const [dx, dy] = [now.x - last.x, now.y - last.y];
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, now);
    travelled += Math.hypot(dx, dy);
    if (other) {
      const spread = (/** @type {typeof now} */ pointer) => Math.max(Math.hypot(pointer.x - other.x, pointer.y - other.y), 1);
      camera.zoom(spread(last) / spread(now));
      camera.pan(dx / 2, dy / 2);
    } else if (panning) camera.pan(dx, dy);
    else if (hand.state === "empty") camera.orbit(dx, dy);
    else if (travelled >= CLICK_SLOP) hand.move(now.x, now.y);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const clicked = event.type === "pointerup" && !panning && travelled < CLICK_SLOP;
    if (clicked && hand.tool !== "drag") hand.press(event.offsetX, event.offsetY);
    hand.release();
  };

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a trackpad comes as small turns of the wheel with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1) * (event.ctrlKey ? 6 : 1);
    camera.zoom(Math.exp(pixels * ZOOM_PER_PIXEL));
  }, { passive: false });
}
