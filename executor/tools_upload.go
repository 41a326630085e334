package executor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/filename"
)

func uploadTools() []*declaration {
	return []*declaration{declare(declaration{name: "browser_file_upload", aboutFor: aboutUpload, traits: Traits{Commits: true}}, upload)}
}

func aboutUpload(c Config) string {
	var names []string
	for _, file := range c.Files {
		names = append(names, filepath.Base(file))
	}
	return "target is the upload control or drop zone; files: " + strings.Join(append(names, "any download"), ", ")
}

type uploadArgs struct {
	Paths  []string `json:"paths"`
	Target target   `json:"target,omitzero"`
}

func upload(ctx context.Context, c *callRun, a *uploadArgs) error {
	paths := []string{}
	for _, path := range a.Paths {
		file, err := c.fileFor(ctx, path)
		if err == nil {
			path, err = c.underItsName(file)
		}
		if err != nil {
			return err
		}
		paths = append(paths, path)
	}
	files := protocol.Files{Paths: paths}
	s := step{order: protocol.AnswerChooser.Order(&files, nil), interaction: Filled}
	if a.Target.given() && !c.status.Chooser {
		s.order = protocol.UploadTo.Order(&protocol.UploadToArgs{Files: files}, nil)
		s.targets, s.press = []*target{&a.Target}, &press{} // it may take a click to open the picker
	}
	err := c.perform(ctx, s)
	if err == nil {
		c.outcome.add(ValueSet, "%d chosen", len(paths))
	}
	return err
}

// underItsName returns a path to a file that ends in the name which the site is to get. The browser may have stored a download under another.
func (c *callRun) underItsName(file Download) (string, error) {
	name := cmp.Or(file.SavedAs, file.Name)
	if filepath.Base(file.Path) == name {
		return file.Path, nil
	}
	folder, err := os.MkdirTemp(filepath.Dir(file.Path), ".upload-") // it stays, since the page reads the file only when it sends it
	if err != nil {
		return "", err
	}
	return filename.Copy(file.Path, folder, name)
}
