// Package meshio reads OBJ, STL, PLY, OFF, glTF, COLLADA, 3MF and tables of points, and writes all but COLLADA and points.
// [ReadFile] gives a file as one mesh, and [Open] also as parts or as a tree of nodes with its animation.
//
// The format of a file that is read follows from its content, and that of one that is written from its extension.
// Nothing is scaled, turned or centred on the way, but by the unit and the up axis that a file declares.
//
// A mesh that is read has been validated and welded: vertices at exactly the same position are joined,
// and those that no face uses are dropped. The rest keep the file's order, as do the triangles. A face
// is cut as a fan from its first corner where that is sound, and properly where it is concave. A file
// with vertices and no faces gives a mesh with no triangles. A tree gives its default scene in world
// space, posed by its skins, with no animation playing.
//
// Files that a model refers to are read from its own folder and below, and never from the network. One that is
// named by its path may also reach images, libraries and buffers elsewhere, by relative paths.
// A missing material library or image is no error, but a missing buffer is.
//
// Any input is safe to read. An error names the file, the line, byte or field, and the cause. A count
// that the file is too short for is refused before memory is set aside for it. A file may have up to
// 2 GiB and 100 million triangles (20 million in a tree), and coordinates up to 3.4e38.
//
// A file that is written appears whole or not at all. OBJ, OFF, PLY, 3MF and text STL read back to the same
// bits. Binary STL and glTF hold 32-bit numbers. [Dropped] names what a format cannot hold of a mesh.
package meshio
