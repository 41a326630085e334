package executor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/cause"
)

func uploadTools() []*declaration {
	return []*declaration{declare(declaration{name: "browser_file_upload", aboutFor: aboutUpload, traits: Traits{Commits: true}}, upload)}
}

func aboutUpload(c Config) string {
	var names []string
	for _, file := range c.Files {
		names = append(names, filepath.Base(file))
	}
	return "target is the upload control or drop zone; files: " + cmp.Or(strings.Join(names, ", "), "none was given")
}

type uploadArgs struct {
	Paths  []string `json:"paths"`
	Target target   `json:"target,omitzero"`
}

func upload(ctx context.Context, c *callRun, a *uploadArgs) error {
	paths := []string{}
	for _, path := range a.Paths {
		whole, _ := filepath.Abs(path)
		i := slices.IndexFunc(c.config.Files, func(file string) bool { return file == whole || filepath.Base(file) == path })
		if i < 0 {
			return cause.FileNotGiven.Wrap(fmt.Errorf("%s may not be uploaded: only the files that the user gave can be", path))
		}
		paths = append(paths, c.config.Files[i])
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
