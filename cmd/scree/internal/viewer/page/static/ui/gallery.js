import { session } from "../session.js";
import { byID, expands, make, sections } from "./dom.js";

/** @import { Entry, Send } from "../protocol.js" */

/** @type {(id: string) => string} */
const hashOf = (id) => `#${id.split("/").map(encodeURIComponent).join("/")}`;

/** The list of files and demos, and the caption of the one that is open. The address's fragment names it. */
export class Gallery {
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Entry | undefined} */
  #open;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    expands(byID("menu"));
    addEventListener("hashchange", () => this.go());
    for (const id of ["entries", "canvas"]) byID(id).addEventListener("click", () => this.closeDrawer());
  }

  closeDrawer() {
    byID("menu").setAttribute("aria-expanded", "false");
  }

  /** @param {Entry[]} entries */
  list(entries) {
    this.#entries = entries;
    byID("entries").replaceChildren(
      ...sections(entries, (members) => members.map(({ id, title }) => make("a", { href: hashOf(id) }, title))),
    );
  }

  get #place() {
    return Math.max(this.#entries.findIndex(({ id }) => hashOf(id) === location.hash), 0);
  }

  /** @param {string} [id] of the entry to open, if not the one that the address names */
  go(id) {
    if (id && hashOf(id) !== location.hash) history.pushState(null, "", hashOf(id));
    const entry = this.#entries[this.#place];
    const paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (entry) this.#send({ do: "open", name: entry.id, memory: { paused, ...session.memories[entry.key] } });
  }

  /** @param {number} by how many places to move through the list */
  turn(by) {
    const entry = this.#entries.at((this.#place + by) % this.#entries.length);
    if (entry) this.go(entry.id);
  }

  /** @param {Entry} entry */
  opened(entry) {
    const { id, title, note, source } = entry;
    // A demo that has been left starts afresh, so that it shows what its note says.
    if (this.#open?.source && this.#open.id !== id) delete session.memories[this.#open.key];
    this.#open = entry;
    document.title = `${title} · scree`;
    byID("title").textContent = title;
    byID("note").textContent = note;
    Object.assign(byID("source"), { href: source ?? "", hidden: !source });
    for (const link of byID("entries").querySelectorAll("a")) link.ariaCurrent = link.hash === hashOf(id) ? "page" : null;
  }
}
