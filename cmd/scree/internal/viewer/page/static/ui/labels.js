import { byID, make } from "./dom.js";

/** @import { Label } from "../protocol.js" */
/** @import { Camera } from "../render/camera.js" */

/** @typedef {{ left: number, top: number, width: number, height: number }} Box */

const GAP = 3;
/** From a point up to its label, in pixels. */
const LIFT = 9;

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.left < b.left + b.width + GAP && b.left < a.left + a.width + GAP && a.top < b.top + b.height + GAP && b.top < a.top + a.height + GAP;

/**
 * Puts each label just above its point in the picture. One that would cover another goes higher, on a stem.
 * @param {Label[]} labels
 * @param {Camera} camera
 */
export function placeLabels(labels, camera) {
  const layer = byID("labels");
  if (layer.childElementCount !== labels.length) layer.replaceChildren(...labels.map(() => make("span", {})));
  const shown = [...layer.querySelectorAll("span")].flatMap((span, i) => {
    const at = camera.project(labels[i].at);
    if (span.textContent !== labels[i].text) span.textContent = labels[i].text;
    span.hidden = !at || at[0] < 0 || at[0] > camera.width;
    return at && !span.hidden ? [{ span, x: Math.round(at[0]), y: Math.round(at[1]) }] : [];
  });
  /** @type {Box[]} */
  const taken = [];
  // The lowest comes first, and all are measured before any is moved.
  const sized = shown.sort((a, b) => b.y - a.y).map((label) => ({ ...label, width: label.span.offsetWidth, height: label.span.offsetHeight }));
  for (const { span, x, y, width, height } of sized) {
    const box = { left: Math.max(0, Math.min(x - (width >> 1), camera.width - width)), top: y - LIFT - height, width, height };
    for (let other; (other = taken.find((placed) => overlap(placed, box))); ) box.top = other.top - height - GAP;
    taken.push(box);
    span.style.zIndex = `${-taken.length}`;
    span.style.transform = `translate(${box.left}px, ${box.top}px)`;
    span.style.setProperty("--stem-at", `${x - box.left}px`);
    span.style.setProperty("--stem", `${y - LIFT - height === box.top ? 0 : y - box.top - height}px`);
  }
}
