/** @import { Frame, TextureData } from "../protocol.js" */
/** @import { GL } from "./gl.js" */

/** The shadow maps have those before it. */
const FIRST_UNIT = 2;
const ANISOTROPY = 8;

/** The images that the server has sent. The browser decodes each in its own time. */
export class Textures {
  #gl;
  #changed;
  #blank;
  /** @type {Map<number, { name: string, texture?: WebGLTexture, failed?: boolean }>} */
  #byID = new Map();

  /**
   * @param {GL} gl
   * @param {() => void} changed
   */
  constructor(gl, changed) {
    this.#gl = gl;
    this.#changed = changed;
    this.#blank = this.#create();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }

  get decoding() {
    return [...this.#byID.values()].some(({ texture, failed }) => !texture && !failed);
  }

  /** The names of those in a format that this browser does not know. */
  get unreadable() {
    return [...this.#byID.values()].filter(({ failed }) => failed).map(({ name }) => name || "an image");
  }

  clear() {
    for (const id of this.#byID.keys()) this.#drop(id);
  }

  /** @param {Frame} frame */
  update(frame) {
    for (const id of frame.header.dropped ?? []) this.#drop(id);
    for (const data of frame.textures) this.#decode(data);
  }

  /**
   * Binds some to the units in turn.
   * @param {number[]} ids
   * @returns {number[]} 1 for each that is there to be seen, and otherwise 0
   */
  bind(ids) {
    const gl = this.#gl;
    return ids.map((id, i) => {
      const texture = this.#byID.get(id)?.texture;
      gl.activeTexture(gl.TEXTURE0 + FIRST_UNIT + i);
      gl.bindTexture(gl.TEXTURE_2D, texture ?? this.#blank);
      return texture ? 1 : 0;
    });
  }

  #create() {
    const gl = this.#gl;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + FIRST_UNIT);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    return texture;
  }

  /** @param {TextureData} data */
  async #decode({ id, name, clampU, clampV, file }) {
    const gl = this.#gl;
    /** @type {{ name: string, texture?: WebGLTexture, failed?: boolean }} */
    const entry = { name };
    this.#byID.set(id, entry);
    const image = await decode(file, gl.getParameter(gl.MAX_TEXTURE_SIZE)).catch(() => undefined);
    entry.failed = !image;
    if (image && this.#byID.get(id) === entry) {
      entry.texture = this.#create();
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, clampU ? gl.CLAMP_TO_EDGE : gl.REPEAT);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, clampV ? gl.CLAMP_TO_EDGE : gl.REPEAT);
      const slanted = gl.getExtension("EXT_texture_filter_anisotropic");
      if (slanted) gl.texParameterf(gl.TEXTURE_2D, slanted.TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    }
    image?.close();
    this.#changed();
  }

  /** @param {number} id */
  #drop(id) {
    this.#gl.deleteTexture(this.#byID.get(id)?.texture ?? null);
    this.#byID.delete(id);
  }
}

/**
 * Keeps an image's numbers as they are, since some are not colours.
 * @param {Blob} file
 * @param {number} limit of its width and height
 */
async function decode(file, limit) {
  /** @type {ImageBitmapOptions} */
  const plain = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const image = await createImageBitmap(file, plain);
  if (Math.max(image.width, image.height) <= limit) return image;
  return createImageBitmap(image, { ...plain, resizeWidth: Math.min(image.width, limit), resizeHeight: Math.min(image.height, limit) });
}
