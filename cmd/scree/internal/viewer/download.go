package viewer

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
)

// A download is a file for the page, and what the user should know of it.
type download struct {
	stage.File
	notice string
}

// pack writes an export as its command would. If that makes side files, it returns them all in a zip file.
func pack(ctx context.Context, export stage.Export) (d download, err error) {
	err = stage.InScratch(func(folder string) error {
		path := filepath.Join(folder, export.Name)
		dropped, err := export.Write(ctx, path)
		if err != nil {
			return err
		}
		if slices.Sort(dropped); len(dropped) > 0 {
			d.notice = fmt.Sprintf("%s is written without: %s", export.Name, strings.Join(slices.Compact(dropped), ", "))
		}
		if written, _ := os.ReadDir(folder); len(written) == 1 {
			d.Name = export.Name
			d.Data, err = os.ReadFile(path)
			return err
		}
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		err = cmp.Or(archive.AddFS(os.DirFS(folder)), archive.Close())
		d.File = stage.File{Name: export.Name + ".zip", Data: data.Bytes()}
		return err
	})
	return d, err
}
