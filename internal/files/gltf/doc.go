// Package gltf reads, writes and edits glTF 2.0, as JSON or as GLB.
//
// [Document] is the JSON, field for field, as far as this project uses it. [Parse] checks a file's nodes and
// gives a [File], of which [File.Tree] makes a model. A [Builder] goes the other way, and [File.Edit]
// changes the meshes of a file and leaves the rest. What must pass through unread is held as untyped JSON.
//
// Every index and length in a file is checked before it is used, and errors name
// the place as a JSON path, such as "accessors[3]". Texture coordinates are turned
// over on the way in and out, because glTF counts them from the top of an image.
package gltf
