package gltf

import "encoding/json"

// Document is the JSON of a glTF file. An index that may be absent is a pointer.
type Document struct {
	Asset              Asset           `json:"asset"`
	ExtensionsUsed     []string        `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string        `json:"extensionsRequired,omitempty"`
	Scene              *int            `json:"scene,omitempty"`
	Scenes             []Scene         `json:"scenes,omitempty"`
	Nodes              []Node          `json:"nodes,omitempty"`
	Meshes             []Mesh          `json:"meshes,omitempty"`
	Skins              []Skin          `json:"skins,omitempty"`
	Animations         []Animation     `json:"animations,omitempty"`
	Materials          []Material      `json:"materials,omitempty"`
	Images             []Image         `json:"images,omitempty"`
	Accessors          []Accessor      `json:"accessors,omitempty"`
	BufferViews        []BufferView    `json:"bufferViews,omitempty"`
	Buffers            []Buffer        `json:"buffers,omitempty"`
	Cameras            []struct{}      `json:"cameras,omitempty"`
	Extensions         json.RawMessage `json:"extensions,omitempty"`
}

// Asset says which version of glTF a file is, and what wrote it.
type Asset struct {
	Version   string `json:"version"`
	Generator string `json:"generator,omitempty"`
}

// Scene lists the nodes at the top of a tree.
type Scene struct {
	Nodes  []int           `json:"nodes,omitempty"`
	Extras json.RawMessage `json:"extras,omitempty"`
}

// Node is a place in the tree, set by Matrix (in columns) or by Translation, Rotation and Scale.
type Node struct {
	Name        string          `json:"name,omitempty"`
	Children    []int           `json:"children,omitempty"`
	Mesh        *int            `json:"mesh,omitempty"`
	Skin        *int            `json:"skin,omitempty"`
	Matrix      []float64       `json:"matrix,omitempty"`
	Translation []float64       `json:"translation,omitempty"`
	Rotation    []float64       `json:"rotation,omitempty"`
	Scale       []float64       `json:"scale,omitempty"`
	Weights     []float64       `json:"weights,omitempty"`
	Extensions  NodeExtensions  `json:"extensions,omitzero"`
	Extras      json.RawMessage `json:"extras,omitempty"`
}

// NodeExtensions place many copies of a node's mesh, hide the node, or give it physics.
type NodeExtensions struct {
	Physics
	Instancing *struct {
		Attributes map[string]int `json:"attributes"`
	} `json:"EXT_mesh_gpu_instancing,omitempty"`
	Visibility *struct {
		Visible *bool `json:"visible"`
	} `json:"KHR_node_visibility,omitempty"`
}

// Mesh is a list of primitives, with the weights that its morph targets have at rest.
type Mesh struct {
	Name       string          `json:"name,omitempty"`
	Primitives []Primitive     `json:"primitives"`
	Weights    []float64       `json:"weights,omitempty"`
	Extras     json.RawMessage `json:"extras,omitempty"`
}

// Primitive is geometry of one material.
type Primitive struct {
	Attributes map[string]int      `json:"attributes"`
	Indices    *int                `json:"indices,omitempty"`
	Material   *int                `json:"material,omitempty"`
	Mode       *int                `json:"mode,omitempty"`
	Targets    []map[string]int    `json:"targets,omitempty"`
	Extensions PrimitiveExtensions `json:"extensions,omitzero"`
}

// PrimitiveExtensions give a primitive other materials, for the file's variants.
type PrimitiveExtensions struct {
	Variants struct {
		Mappings []VariantMapping `json:"mappings"`
	} `json:"KHR_materials_variants,omitzero"`
}

// VariantMapping is the material that a primitive has in some variants.
type VariantMapping struct {
	Material int   `json:"material"`
	Variants []int `json:"variants"`
}

const (
	modePoints    = 0
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// Skin lists the nodes that move a mesh's vertices.
type Skin struct {
	Name                string `json:"name,omitempty"`
	Joints              []int  `json:"joints"`
	InverseBindMatrices *int   `json:"inverseBindMatrices,omitempty"`
	Skeleton            *int   `json:"skeleton,omitempty"`
}

// Animation is a set of channels that play together.
type Animation struct {
	Name     string             `json:"name,omitempty"`
	Channels []Channel          `json:"channels"`
	Samplers []AnimationSampler `json:"samplers"`
}

// Channel drives one property of a node.
type Channel struct {
	Sampler int           `json:"sampler"`
	Target  ChannelTarget `json:"target"`
}

// ChannelTarget names a node's "translation", "rotation", "scale" or "weights".
type ChannelTarget struct {
	Node int    `json:"node"`
	Path string `json:"path"`
}

// UnmarshalJSON gives a target with no node, which is an extension's business, the node -1.
func (t *ChannelTarget) UnmarshalJSON(text []byte) error {
	type fields ChannelTarget
	t.Node = -1
	return json.Unmarshal(text, (*fields)(t))
}

// AnimationSampler pairs an accessor of times with one of values.
type AnimationSampler struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation,omitempty"`
}

// Material is what a mesh.Material has fields for. The rest is carried as JSON.
type Material struct {
	Name             string      `json:"name,omitempty"`
	PBR              PBR         `json:"pbrMetallicRoughness"`
	NormalTexture    *TextureUse `json:"normalTexture,omitempty"`
	OcclusionTexture *TextureUse `json:"occlusionTexture,omitempty"`
	EmissiveTexture  *TextureUse `json:"emissiveTexture,omitempty"`
	EmissiveFactor   [3]float32  `json:"emissiveFactor,omitzero"`
	AlphaMode        string      `json:"alphaMode,omitempty"`
	AlphaCutoff      *float32    `json:"alphaCutoff,omitempty"`
	DoubleSided      bool        `json:"doubleSided,omitempty"`
	Extensions       struct {
		SpecularGlossiness *struct {
			DiffuseFactor    *[4]float32 `json:"diffuseFactor"`
			DiffuseTexture   *TextureUse `json:"diffuseTexture"`
			GlossinessFactor *float32    `json:"glossinessFactor"`
		} `json:"KHR_materials_pbrSpecularGlossiness,omitempty"`
	} `json:"extensions,omitzero"`
}

// PBR is the core of a material. A factor that is absent is 1.
type PBR struct {
	BaseColorFactor          *[4]float32 `json:"baseColorFactor,omitempty"`
	BaseColorTexture         *TextureUse `json:"baseColorTexture,omitempty"`
	MetallicFactor           *float32    `json:"metallicFactor,omitempty"`
	RoughnessFactor          *float32    `json:"roughnessFactor,omitempty"`
	MetallicRoughnessTexture *TextureUse `json:"metallicRoughnessTexture,omitempty"`
}

// TextureUse lays a texture on by one set of coordinates.
type TextureUse struct {
	Index      int `json:"index"`
	TexCoord   int `json:"texCoord,omitempty"`
	Extensions struct {
		Transform *TextureTransform `json:"KHR_texture_transform,omitempty"`
	} `json:"extensions,omitzero"`
}

// TextureTransform scales, turns and then moves texture coordinates.
type TextureTransform struct {
	Offset   [2]float64  `json:"offset"`
	Rotation float64     `json:"rotation"`
	Scale    *[2]float64 `json:"scale,omitempty"`
	TexCoord *int        `json:"texCoord,omitempty"`
}

const wrapClamp = 33071

// Image is a picture in a file of its own, in a data URI or in a buffer.
type Image struct {
	Name       string `json:"name,omitempty"`
	URI        string `json:"uri,omitempty"`
	BufferView *int   `json:"bufferView,omitempty"`
	MimeType   string `json:"mimeType,omitempty"`
}

// Accessor is a typed array in a buffer view. With no view it is all zeros, but for its sparse entries.
type Accessor struct {
	BufferView    *int      `json:"bufferView,omitempty"`
	ByteOffset    int64     `json:"byteOffset,omitempty"`
	ComponentType int       `json:"componentType"`
	Normalized    bool      `json:"normalized,omitempty"`
	Count         int64     `json:"count"`
	Type          string    `json:"type"`
	Min           []float64 `json:"min,omitempty"`
	Max           []float64 `json:"max,omitempty"`
	Sparse        *Sparse   `json:"sparse,omitempty"`
}

const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

var (
	componentSizes = map[int]int64{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	typeWidths     = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// Sparse replaces some entries of an accessor.
type Sparse struct {
	Count   int64       `json:"count"`
	Indices SparseArray `json:"indices"`
	Values  SparseArray `json:"values"`
}

// SparseArray is where the numbers or the values of sparse entries are.
type SparseArray struct {
	BufferView    int   `json:"bufferView"`
	ByteOffset    int64 `json:"byteOffset,omitempty"`
	ComponentType int   `json:"componentType,omitempty"`
}

// BufferView is a stretch of a buffer.
type BufferView struct {
	Buffer     int   `json:"buffer"`
	ByteOffset int64 `json:"byteOffset,omitempty"`
	ByteLength int64 `json:"byteLength"`
	ByteStride int64 `json:"byteStride,omitempty"`
	Target     int   `json:"target,omitempty"`
	Extensions struct {
		EXT *Compression `json:"EXT_meshopt_compression,omitempty"`
		KHR *Compression `json:"KHR_meshopt_compression,omitempty"`
	} `json:"extensions,omitzero"`
}

// Compression is where a view's bytes are in their meshopt form, and how to decode them.
type Compression struct {
	Buffer     int    `json:"buffer"`
	ByteOffset int64  `json:"byteOffset"`
	ByteLength int64  `json:"byteLength"`
	ByteStride int64  `json:"byteStride"`
	Count      int64  `json:"count"`
	Mode       string `json:"mode"`
	Filter     string `json:"filter"`
}

const (
	targetVertices = 34962
	targetIndices  = 34963
)

// Buffer is bytes in a file of their own, in a data URI, or with no URI in a GLB's binary chunk.
type Buffer struct {
	URI        string `json:"uri,omitempty"`
	ByteLength int64  `json:"byteLength"`
}
