package executor

import (
	"cmp"
	"context"
	"fmt"

	"github.com/graphrun/graphrun/executor/internal/exports"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/words"
)

func fileTools() []*declaration {
	const about = `a download or a given file, by name or as "*.csv": rows of CSV, Excel or JSON, text of others`
	return []*declaration{declare(declaration{name: "read_file", about: about, traits: Traits{ReadsOnly: true, Reads: true}}, readFile)}
}

type readFileArgs struct {
	File     string  `json:"file"`
	Sheet    string  `json:"sheet,omitempty"`
	Encoding keyword `json:"encoding,omitempty" unlisted:""`
	Foot     *bool   `json:"foot,omitempty" unlisted:""`
}

// largestFile is the limit of read_file, in megabytes.
const largestFile = 32

func readFile(ctx context.Context, c *callRun, a *readFileArgs) error {
	if err := c.perform(ctx, step{}); err != nil { // the gate sees every read
		return err
	}
	file, err := c.fileFor(ctx, a.File)
	if err != nil {
		return err
	}
	name := cmp.Or(file.SavedAs, file.Name)
	data, err := textfile.Bytes(file.Path, largestFile)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	content, err := exports.Read(ctx, exports.File{
		Name: name, Data: data, Sheet: a.Sheet, Encoding: string(a.Encoding), Foot: a.Foot, Language: file.Language, Locale: c.Locale(),
	})
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", name, c.redactor.Incoming(err.Error()))
	}

	// A file is the site's word as a page is, so its secrets are taken out, and its braces stay text.
	c.redactor.Clean(&content.Columns)
	language := words.WithMark(file.Language, content.Mark)
	c.outcome.Data, c.outcome.Columns, c.fileLanguage = shape.Encode(c.cleaned(content.Value)), content.Columns, &language
	c.outcome.add(Informational, "read %s", name)
	for _, note := range content.Notes {
		c.outcome.add(Informational, "%s", c.redactor.Incoming(note))
	}
	return nil
}

// cleaned makes the texts and the keys of a file's value safe to show, in place.
func (c *callRun) cleaned(value any) any {
	switch v := value.(type) {
	case string:
		return c.redactor.Incoming(v)
	case []any:
		for i, item := range v {
			v[i] = c.cleaned(item)
		}
	case shape.Object:
		for i, member := range v {
			v[i] = shape.Member{Key: c.redactor.Incoming(member.Key), Value: c.cleaned(member.Value)}
		}
	}
	return value
}
