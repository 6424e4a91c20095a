// Package textfile reads input files as people save them.
//
// Text comes out as UTF-8 with no byte-order mark, whether it went in as UTF-8
// or as UTF-16 with a mark. Line endings are left for the parser, as are bytes
// that are not valid UTF-8, which in practice stand only in names and comments.
// Errors have the form "path: cause".
package textfile
