// Joins the parts of the page. Frames come from the server; each is drawn, and then the server is told, which lets it send another.

import { Hand } from "./input/hand.js";
import { watchKeyboard } from "./input/keyboard.js";
import { watchPointer } from "./input/pointer.js";
import { Steering } from "./input/steering.js";
import { Opener } from "./opener.js";
import { Connection } from "./protocol.js";
import { Camera } from "./render/camera.js";
import { Renderer, gridCell } from "./render/renderer.js";
import { saveSession, session } from "./session.js";
import { Banner } from "./ui/banner.js";
import { Controls } from "./ui/controls.js";
import { byID, expands, setText } from "./ui/dom.js";
import { Downloads, save } from "./ui/downloads.js";
import { Figures, showPhases, showScale } from "./ui/figures.js";
import { watchForFiles } from "./ui/files.js";
import { Gallery } from "./ui/gallery.js";
import { placeLabels } from "./ui/labels.js";
import { watchTheme } from "./ui/theme.js";
import { Transport } from "./ui/transport.js";

/** @import { Entry, Frame, Header, Send, View } from "./protocol.js" */
/** @import { Palette } from "./render/renderer.js" */

const errors = new Banner("error");
const notices = new Banner("notice");

class Page {
  #canvas = byID("canvas", HTMLCanvasElement);
  #renderer = new Renderer(this.#canvas, () => this.#redraw());
  #connection = new Connection({
    opened: () => {
      this.#renderer.clear();
      this.#undrawn = 0;
      this.#resuming = true;
      this.#fail("");
    },
    frame: (frame) => this.#receive(frame),
    lost: (reason) => {
      this.#remember();
      this.#fail(reason || "scree view has stopped. This page goes on when it starts again.");
    },
  });
  /** @type {Send} */
  #send = (command) => {
    if (["open", "download", "press"].includes(command.do)) errors.rearm();
    if (command.do !== "drawn" && this.#connection.connected) this.#failure = "";
    this.#connection.send(command);
  };
  camera = new Camera(() => {
    this.#steering.turn();
    this.#redraw();
  });
  hand = new Hand(this.camera, this.#send);
  #steering = new Steering(this.camera, this.#send);
  #gallery = new Gallery(this.#send);
  #controls = new Controls(this.#send);
  #transport = new Transport(this.#send);
  #figures = new Figures();
  #downloads = new Downloads(this.#send);
  #opener = new Opener(this.#connection, this.#gallery, (text) => this.#fail(text));

  /** @type {Palette | undefined} */
  #palette;
  /** @type {Header | undefined} */
  #latest;
  /** @type {Entry | undefined} */
  #showing;
  /** Nothing has opened since the page or the server started. */
  #resuming = true;
  #failure = "";
  /** @type {number | undefined} how many commands the picture answers, unless work is going on */
  #drawn;
  #undrawn = 0;
  #pictureStale = false;
  #refreshRequested = false;

  start() {
    watchTheme((palette) => {
      this.#palette = palette;
      this.#redraw();
    });
    watchPointer(this.#canvas, this.camera, this.hand);
    watchKeyboard({ camera: this.camera, hand: this.hand, transport: this.#transport, gallery: this.#gallery });
    watchForFiles((files) => this.#opener.take(files));
    expands(byID("fold"));
    addEventListener("pagehide", () => this.#remember());
    new ResizeObserver(() => this.#measure()).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(this.#canvas, () => this.#redraw());
      this.#connection.restart();
    });
    this.#connection.open();
  }

  #measure() {
    const { top, width, height } = this.#canvas.getBoundingClientRect();
    this.camera.resize(width, height, {
      top: Math.max(byID("note").getBoundingClientRect().bottom - top, 0),
      bottom: byID("dock").offsetHeight + 14,
    });
  }

  /** @param {string} text of what has gone wrong in the page itself, or "" */
  #fail(text) {
    this.#failure = text;
    errors.show(text);
  }

  #remember() {
    if (this.#showing) session.last = { key: this.#showing.key, stance: this.camera.stance, tool: this.hand.tool };
    saveSession();
  }

  /** @param {Frame} frame */
  #receive(frame) {
    const { header } = frame;
    const { opened, reloaded, memory, held, obeyed } = header.status;
    const current = obeyed === this.#connection.sent;
    if (this.#renderer.update(frame)) this.#pictureStale = true;
    this.#controls.show(header.controls ?? [], current || Boolean(opened));
    this.#transport.show(header.clock, current || Boolean(opened));
    this.#opener.hear(header.status);
    if (header.view) this.#offer(header.view);
    if (opened && header.view) this.#open(opened, header.view, Boolean(reloaded));
    else if (header.view) this.camera.review(header.view);
    if (memory && this.#showing) session.memories[this.#showing.key] = memory;
    if (held !== undefined) this.hand.answer(held);
    if (header.download) save(header.download, frame.download);
    this.camera.follow(header.follow, header.extent);
    this.#latest = header;
    this.#undrawn++;
    this.#refresh();
  }

  /** @param {View} view */
  #offer(view) {
    this.hand.offer(view.tools ?? []);
    this.#steering.offer(view.action);
    this.#downloads.offer(view.formats ?? []);
  }

  /**
   * @param {Entry} entry
   * @param {View} view
   * @param {boolean} reloaded
   */
  #open(entry, view, reloaded) {
    const last = this.#resuming && session.last?.key === entry.key ? session.last : undefined;
    this.#resuming = false;
    this.#failure = "";
    this.#showing = entry;
    this.#gallery.opened(entry);
    this.hand.restart(reloaded ? this.hand.tool : last?.tool);
    this.camera.open(view, reloaded ? { ...this.camera.stance, framed: false } : last?.stance);
    this.#measure();
  }

  #redraw() {
    this.#pictureStale = true;
    this.#refresh();
  }

  #refresh() {
    if (this.#refreshRequested) return;
    this.#refreshRequested = true;
    requestAnimationFrame(() => {
      this.#refreshRequested = false;
      if (this.#renderer.busy) {
        this.#refresh();
        return;
      }
      for (; this.#undrawn > 0; this.#undrawn--) this.#send({ do: "drawn" });
      if (this.#pictureStale && this.#palette) this.#renderer.draw(this.camera, this.#palette);
      this.#pictureStale = false;
      if (this.#latest) this.#annotate(this.#latest);
    });
  }

  /** @param {Header} header */
  #annotate({ status, labels = [], readouts = [], phases = [], busy = "", progress }) {
    const { decoding, unreadable } = this.#renderer.textures;
    placeLabels(labels, this.camera);
    showScale(this.#renderer.showsGrid(this.camera) ? gridCell(this.camera) : 0);
    this.#figures.show(readouts);
    showPhases(phases);
    errors.show(this.#failure || (status.error ?? ""));
    notices.show(status.notice ?? (unreadable.length ? `This browser cannot read ${[...new Set(unreadable)].join(", ")}.` : ""));
    byID("caption").classList.toggle("lacking", Boolean(status.missing));
    byID("busy").hidden = !busy;
    setText(byID("busy-text"), busy);
    byID("progress", HTMLProgressElement).value = progress;
    this.#downloads.wait(Boolean(busy));
    this.#drawn = busy || decoding ? undefined : status.obeyed;
    document.body.dataset.showing = this.#showing?.id ?? "";
  }

  /** Whether what is on the screen answers all that the user has done. */
  get settled() {
    return this.#drawn === this.#connection.sent && !this.#pictureStale;
  }
}

/** @type {Page} */
export let page;
try {
  page = new Page();
  page.start();
} catch (error) {
  errors.show(error instanceof Error ? error.message : String(error));
  throw error;
}
