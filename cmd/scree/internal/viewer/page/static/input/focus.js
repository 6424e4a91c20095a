// A click leaves the focus on whatever was clicked, but the user's mind is still on the picture.
// So a control gets the keys that the picture also has only if it was reached by Tab.

let tabbed = false;
addEventListener("keydown", (event) => (tabbed ||= event.key === "Tab"), true);
addEventListener("pointerdown", () => (tabbed = false), true);

/**
 * Whether a key is meant for the control that has the focus.
 * @param {KeyboardEvent} event
 */
export function isForControl({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("input[type=number]")) return key !== " " && key !== "Escape";
  if (target.matches("select") && tabbed) return true;
  if (key.startsWith("Arrow")) return target.matches("select, input[type=range], input[type=radio]");
  if (key === " ") return tabbed && target.matches("button, input[type=checkbox], input[type=radio]");
  return key === "Enter" && tabbed && target.matches("button, a");
}
