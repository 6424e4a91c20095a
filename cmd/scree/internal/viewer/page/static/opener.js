import { keepFiles, keptFiles, session } from "./session.js";

/** @import { Connection, NamedFile, Status } from "./protocol.js" */
/** @import { Gallery } from "./ui/gallery.js" */

/** @type {(path: string) => string} */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1).toLowerCase();

/** Gives the server the user's files, and again whenever it has lost them. */
export class Opener {
  /** @type {NamedFile[]} those that the server has, or had */
  #files = [];
  /** @type {{ files: NamedFile[], stay: boolean } | undefined} */
  #sent;
  /** @type {string[]} */
  #missing = [];
  #limit = 0;
  #connection;
  #gallery;
  #fail;

  /**
   * @param {Connection} connection
   * @param {Gallery} gallery
   * @param {(text: string) => void} fail
   */
  constructor(connection, gallery, fail) {
    this.#connection = connection;
    this.#gallery = gallery;
    this.#fail = fail;
  }

  /** @param {Status} status */
  hear({ gallery, maxUpload, uploaded, missing }) {
    this.#missing = (missing ?? []).map(baseName);
    if (gallery) this.#gallery.list(gallery);
    if (maxUpload) this.#resume(maxUpload);
    if (!uploaded || !this.#sent) return;
    const { files, stay } = this.#sent;
    if (files !== this.#files) keepFiles(files);
    this.#files = files;
    // A file that is dropped again keeps its settings, but plays.
    const memory = session.memories[uploaded];
    if (memory && !stay) session.memories[uploaded] = { settings: memory.settings };
    this.#gallery.go(stay ? undefined : uploaded);
  }

  /**
   * Opens files in place of the last, unless they are what those lack.
   * @param {Promise<NamedFile[]>} coming
   */
  async take(coming) {
    try {
      const fresh = await coming;
      const stay = fresh.some(({ name }) => this.#missing.includes(baseName(name)));
      const kept = stay ? this.#files.filter(({ name }) => !fresh.some((file) => file.name === name)) : [];
      if (fresh.length === 0) this.#fail("There is no file in what was dropped.");
      else if ([...kept, ...fresh].reduce((sum, { content }) => sum + content.size, 0) > this.#limit) {
        this.#fail(`${fresh[0].name}: the files are over the limit of ${this.#limit >> 20} MiB for a drop. Use scree view FILE.`);
      } else await this.#upload([...kept, ...(await Promise.all(fresh.map(copied)))], stay);
    } catch {
      this.#fail("The browser cannot read those files.");
    }
  }

  /** @param {number} limit */
  async #resume(limit) {
    this.#limit = limit;
    if (this.#files.length === 0) this.#files = await keptFiles();
    if (this.#files.length === 0) this.#gallery.go();
    else await this.#upload(this.#files, true).catch(() => this.#gallery.go());
  }

  /**
   * @param {NamedFile[]} files
   * @param {boolean} stay whether to go on with what the address names
   */
  #upload(files, stay) {
    this.#sent = { files, stay };
    return this.#connection.upload(files);
  }
}

/**
 * A file can no longer be read once it has changed on the disk, and a copy can.
 * @param {NamedFile} file
 */
async function copied({ name, content }) {
  return { name, content: new Blob([await content.arrayBuffer()]) };
}
