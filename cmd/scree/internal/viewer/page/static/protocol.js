// What the server and the page say to each other. The other side is stage/encode.go and socket.go.

/** @import { Vec3 } from "./render/math.js" */

/**
 * @typedef {{ id: string, group: string, title: string, note: string, source?: string, key: string }} Entry
 * @typedef {{ name: string, command?: string }} Format
 * @typedef {{ settings?: Record<string, string>, paused?: boolean, speed?: number }} Memory
 * @typedef {{ origin: Vec3, min: Vec3, max: Vec3, from: Vec3, ground?: number,
 *   tools?: string[], action?: string, formats?: Format[] }} View
 * @typedef {{ kind: "slider" | "field" | "switch" | "choice" | "menu" | "list", label: string, group: string, unit?: string,
 *   min: number, max: number, step: number, choices?: string[], captions?: string[], value: number }} Control
 * @typedef {{ group: string, name: string, value: string, color?: number, headline?: boolean }} Readout
 * @typedef {{ time: number, end: number, step: number, speed: number, paused: boolean }} Clock
 * @typedef {{ name: string, time: number }} Phase
 * @typedef {{ at: Vec3, text: string }} Label
 * @typedef {{ gallery?: Entry[], maxUpload?: number, uploaded?: string, opened?: Entry, reloaded?: boolean,
 *   memory?: Memory, held?: boolean, error?: string, notice?: string, missing?: string[], obeyed: number }} Status
 * @typedef {{ corners: number, metallic: number, gloss: number, emissive: Vec3, cutoff: number, blend: boolean,
 *   maps: number[] }} Patch A run of triangles that have one material. Its maps are the ids of textures, or 0.
 * @typedef {{ id: number, name: string, size: number, clampU: boolean, clampV: boolean }} Texture
 */

/**
 * @typedef {object} Header
 * @property {Status} status
 * @property {View} [view]
 * @property {Clock} [clock]
 * @property {Phase[]} [phases]
 * @property {string} [busy]
 * @property {number} progress
 * @property {Vec3} [follow]
 * @property {[Vec3, Vec3]} [extent]
 * @property {Control[]} [controls]
 * @property {Readout[]} [readouts]
 * @property {Label[]} [labels]
 * @property {{ id: number, vertices: number, triangles: number, edges: number, patches?: Patch[] }[]} [geometries]
 * @property {Texture[]} [textures]
 * @property {number[]} [dropped]
 * @property {number} batches
 * @property {number} instances
 * @property {number} strokes
 * @property {string} [download]
 */

/**
 * @typedef {{ id: number, vertices: Uint32Array, indices: Uint32Array, triangles: number, patches: Patch[] }} GeometryData
 *   The indices are `triangles` words of triangles and then the edges. With none, only the vertices changed.
 * @typedef {Texture & { file: Blob }} TextureData
 * @typedef {{ name: string, content: Blob }} NamedFile
 * @typedef {{ header: Header, geometries: GeometryData[], textures: TextureData[], batches: Uint32Array, instances: Uint32Array,
 *   strokes: Uint32Array, download: ArrayBuffer }} Frame
 * @typedef {{ do: string, name?: string, value?: number, origin?: Vec3, direction?: Vec3,
 *   keys?: [number, number], memory?: Memory }} Command
 * @typedef {(command: Command) => void} Send
 */

/** The size of each record, in 32-bit words. */
export const WORDS = { vertex: 9, batch: 3, instance: 8, stroke: 8 };

/** The numbers of stage.Style. */
export const STYLE = { solid: 0, outlined: 1, glass: 2, wire: 3, ground: 4, liquid: 5, ghost: 6 };

/**
 * @param {ArrayBuffer} message
 * @returns {Frame}
 */
function decodeFrame(message) {
  const length = new DataView(message).getUint32(0, true);
  /** @type {Header} */
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, length)));
  let offset = 4 + length;
  const take = (/** @type {number} */ count) => {
    const words = new Uint32Array(message, offset, count);
    offset += words.byteLength;
    return words;
  };
  return {
    header,
    geometries: (header.geometries ?? []).map(({ id, vertices, triangles, edges, patches = [] }) => ({
      id, triangles, patches, vertices: take(vertices * WORDS.vertex), indices: take(triangles + edges),
    })),
    textures: (header.textures ?? []).map((texture) => ({
      ...texture, file: new Blob([take(Math.ceil(texture.size / 4))]).slice(0, texture.size),
    })),
    batches: take(header.batches * WORDS.batch),
    instances: take(header.instances * WORDS.instance),
    strokes: take(header.strokes * WORDS.stroke),
    download: message.slice(offset),
  };
}

const RETRY_MILLISECONDS = 1500;

/** The socket to the server, which opens again if it is lost. */
export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #events;
  /** How many commands the server has been given to obey. */
  sent = 0;

  /** @param {{ opened: () => void, frame: (frame: Frame) => void, lost: (reason: string) => void }} events */
  constructor(events) {
    this.#events = events;
  }

  open() {
    const socket = new WebSocket(`ws://${location.host}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.sent = 0;
      this.#events.opened();
    };
    socket.onmessage = (event) => this.#events.frame(decodeFrame(event.data));
    socket.onclose = (event) => {
      this.#events.lost(event.reason);
      setTimeout(() => this.open(), RETRY_MILLISECONDS);
    };
    this.#socket = socket;
  }

  get connected() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Starts afresh, as a page that has seen nothing. */
  restart() {
    this.#socket?.close();
  }

  /** @param {Command} command */
  send(command) {
    if (command.do !== "drawn") this.sent++;
    this.#write(JSON.stringify(command));
  }

  /** @param {NamedFile[]} files */
  async upload(files) {
    const list = new TextEncoder().encode(JSON.stringify(files.map(({ name, content }) => ({ name, size: content.size }))));
    this.#write(await new Blob([Uint32Array.of(list.length), list, ...files.map(({ content }) => content)]).arrayBuffer());
    this.sent++;
  }

  /** @param {string | ArrayBuffer} message */
  #write(message) {
    if (this.connected) this.#socket?.send(message);
  }
}
