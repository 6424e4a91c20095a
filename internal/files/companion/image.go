package companion

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

var imageMarks = []struct {
	kind   string
	offset int
	mark   string
}{
	{"png", 0, "\x89PNG\r\n\x1a\n"}, {"jpeg", 0, "\xff\xd8\xff"}, {"webp", 8, "WEBP"},
	{"ktx2", 0, "\xabKTX 20\xbb"}, {"avif", 4, "ftypavi"}, {"dds", 0, "DDS "},
}

// unmarked are the kinds that have no mark, or a weak one, and so go by their extensions.
var unmarked = strings.Fields("tga bmp tif tiff gif exr hdr psd ktx basis rgb sgi ppm pgm pic tx")

func extensionOf(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

func hasImageExtension(name string) bool {
	extension := extensionOf(name)
	return slices.Contains(unmarked, extension) || slices.Contains(strings.Fields("png jpg jpeg webp ktx2 avif dds"), extension)
}

// ImageKind returns a word such as "png", "jpeg" or "tga", which serves as an extension, or "" for what is no image.
func ImageKind(data []byte, name string) string {
	for _, image := range imageMarks {
		if len(data) > image.offset && bytes.HasPrefix(data[image.offset:], []byte(image.mark)) {
			return image.kind
		}
	}
	if extension := extensionOf(name); len(data) > 0 && slices.Contains(unmarked, extension) {
		return extension
	}
	return ""
}
