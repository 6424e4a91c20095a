// Package atomicfile writes files that appear whole or not at all.
//
// The bytes go to a hidden file in the same folder, which is renamed over the
// target once it is complete. A failure, or an interrupt that calls [Abandon],
// leaves whatever was at the target before. Errors name the target, never the
// hidden file.
package atomicfile
