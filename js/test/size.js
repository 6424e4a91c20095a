// Prints the size of the download, and fails if it is over 1.5 MB with Brotli.

import { readFileSync, readdirSync } from "node:fs";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

const dist = new URL("../dist/", import.meta.url);
const files = readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name)).map((name) => readFileSync(new URL(name, dist)));
const total = (compress) => files.reduce((sum, file) => sum + compress(file).length, 0) / 1e6;

const brotli = total((file) => brotliCompressSync(file, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }));
console.log(`${total((file) => file).toFixed(2)} MB; ${total((file) => gzipSync(file, { level: 9 })).toFixed(2)} MB with gzip, ${brotli.toFixed(3)} MB with Brotli`);
if (brotli > 1.5) process.exitCode = 1;
