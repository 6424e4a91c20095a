// The client: it joins, and then each tick sends the player's input and predicts what will come of it.

import { init, Stream, World } from "@scree3d/scree";
import { aim, readControls } from "./controls.js";
import { avatarOf, burstRockets, play } from "./rules.js";
import { draw, rebuild } from "./scene.js";

/** @param {string} text */
function tell(text) {
  /** @type {HTMLElement} */ (document.getElementById("news")).textContent = text;
}

await init();
const socket = new WebSocket(`ws://${location.host}/play`);
socket.binaryType = "arraybuffer";
socket.addEventListener("close", ({ reason }) => tell(`The game is over: ${reason || "the server has gone"}. Reload to join again.`));

// The first message is the welcome, and the others are packets.
/** @type {import("@scree3d/scree").StreamClient} */
export const client = await new Promise((joined) => {
  socket.addEventListener("message", ({ data }) => joined(Stream.join(new World(), data)), { once: true });
});
rebuild(client.world().bodies(), []);

socket.addEventListener("message", ({ data }) => {
  try {
    client.receive(data);
  } catch (error) {
    socket.close(4000, "this page has lost step");
    throw error;
  }
  const { added, changed, removed, messages } = client.events();
  rebuild([...added, ...changed], removed);
  for (const message of messages) tell(new TextDecoder().decode(message));
  // A hidden page has no ticks, and must still answer.
  if (document.hidden) socket.send(client.packet());
});

function tick() {
  const avatar = avatarOf(client.own());
  // This is one input, or after a correction all that the server had yet to play.
  for (const input of client.predict(readControls())) {
    const world = client.predicted();
    const body = avatar && world.body(avatar.id());
    if (body) play(body, input);
    client.step();
    burstRockets(world);
  }
}

let last = performance.now();
let owed = 0; // in ticks

/** @param {number} now */
function frame(now) {
  if (socket.readyState !== WebSocket.OPEN) return;
  owed = Math.min(owed + Math.max(now - last, 0) / 1000 / client.timestep(), 20);
  last = now;
  if (owed >= 1) {
    for (; owed >= 1; owed--) tick();
    socket.send(client.packet());
  }
  draw(client.drawn(owed), avatarOf(client.own()), aim());
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
