package gltf

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"path"
	"slices"
	"strings"
)

// embedFiles takes in the images, and the files of extensions, so that the output is whole wherever it goes.
func (e *Edited) embedFiles() {
	views, _ := e.doc["bufferViews"].([]any)
	isNormalMap := e.normalMaps()
	for i, source := range e.file.Images {
		content := objectAt(e.doc["images"], i)
		if source.BufferView != nil || content == nil {
			continue
		}
		image := e.file.readImage(i)
		if image.Data == nil && strings.Contains(source.URI, ":") && !strings.Contains(source.URI, `:\`) {
			continue // A URL leads to the same place from anywhere.
		} else if image.Data == nil {
			// Viewers refuse a whole model for one image. The blank has the name of the one that belongs there.
			addName(&e.Missing, image.Name)
			image.Data, content["name"] = blankImage(isNormalMap[i]), cmp.Or(source.Name, image.Name)
		}
		delete(content, "uri")
		content["bufferView"], content["mimeType"] = len(views), mimeType(image)
		e.views[len(views)], views = image.Data, append(views, object{})
		e.doc["bufferViews"] = views
	}
	eachMember(e.doc["extensions"], func(parent object, name string) {
		uri, _ := parent[name].(string)
		if name != "uri" || uri == "" || strings.Contains(uri, ":") || !isMedia(uri) {
			return
		}
		if data, err := e.file.resource(uri); err == nil {
			parent[name] = dataURI(data)
		} else {
			addName(&e.Missing, fileName(uri))
		}
	})
}

// isMedia reports whether a file is of a kind that extensions name. A model may not have just any file copied into it.
func isMedia(uri string) bool {
	return slices.Contains([]string{".mp3", ".wav", ".ogg", ".opus", ".ies", ".glsl", ".vert", ".frag", ".hdr", ".exr", ".mp4", ".webm"}, strings.ToLower(path.Ext(uri)))
}

// normalMaps returns which images hold normals.
func (e *Edited) normalMaps() map[int]bool {
	isNormalMap := map[int]bool{}
	eachMember(e.doc["materials"], func(parent object, name string) {
		if strings.HasSuffix(strings.ToLower(name), "normaltexture") {
			isNormalMap[indexOf(objectAt(e.doc["textures"], indexOf(member(parent[name], "index")))["source"])] = true
		}
	})
	return isNormalMap
}

// blankImage returns one pixel that leaves a material as it would be with no texture.
func blankImage(isNormalMap bool) []byte {
	pixel := []byte{255, 255, 255, 255}
	if isNormalMap {
		pixel = []byte{128, 128, 255, 255}
	}
	var data bytes.Buffer
	_ = png.Encode(&data, &image.NRGBA{Pix: pixel, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}) // A buffer never fails.
	return data.Bytes()
}
