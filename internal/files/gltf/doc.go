// Package gltf reads and writes glTF 2.0, as JSON or as GLB.
//
// [Document] is the JSON, field for field, as far as this project uses it. [Parse]
// checks a file's node tree and gives a [File], whose meshes come out in world space
// with no animation playing. A [Builder] goes the other way.
//
// Every index and length in a file is checked before it is used, and errors name
// the place as a JSON path, such as "accessors[3]". Texture coordinates are turned
// over on the way in and out, because glTF counts them from the top of an image.
package gltf
