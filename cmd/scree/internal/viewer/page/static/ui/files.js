import { byID } from "./dom.js";

/** @import { NamedFile } from "../protocol.js" */

/** The server's limit. A search of folders stops just past it. */
const MOST_FILES = 2000;

/**
 * Passes on the files and folders that are dropped on the page, and the files that are chosen with its button.
 * @param {(files: Promise<NamedFile[]>) => void} take
 */
export function watchForFiles(take) {
  const chooser = byID("files", HTMLInputElement);
  const cover = byID("drop");
  for (const id of ["choose", "error-choose", "notice-choose"]) byID(id).onclick = () => chooser.click();
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    if (files.length) take(Promise.resolve(files.map((content) => ({ name: content.name, content }))));
    chooser.value = "";
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    cover.hidden = false;
  });
  addEventListener("dragleave", (event) => (cover.hidden ||= !event.relatedTarget));
  addEventListener("drop", (event) => {
    event.preventDefault();
    cover.hidden = true;
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    // The items are gone once the event has been handled.
    if (items.length) take(gather(items.map((item) => ({ entry: item.webkitGetAsEntry(), content: item.getAsFile() }))));
  });
}

/** @param {{ entry: FileSystemEntry | null, content: File | null }[]} items */
async function gather(items) {
  /** @type {NamedFile[]} */
  const files = [];
  for (const { entry, content } of items) {
    if (entry?.isDirectory) await walk(entry, files);
    else if (content) files.push({ name: content.name, content });
  }
  return files;
}

/**
 * @param {FileSystemEntry} entry
 * @param {NamedFile[]} files to add to
 */
async function walk(entry, files) {
  if (entry.name.startsWith(".") || files.length > MOST_FILES) return;
  if (entry.isFile) {
    const content = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    files.push({ name: entry.fullPath.slice(1), content });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return;
    for (const child of some) await walk(child, files);
  }
}
