// Package pdftext reads the text of a PDF with pdf.js, in the Node.js that Playwright needs anyway.
// Each file gets a process of its own, so that no file can hang the program or use up its memory.
package pdftext

//go:generate ./pack.sh

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/installed"
)

const (
	// MaxPages is the number of pages that are read of one file.
	MaxPages = 500

	timeLimit = 2 * time.Minute
)

var (
	//go:embed pdfjs.zip
	library string
	//go:embed read.mjs
	script string
)

// Text is what a PDF says.
type Text struct {
	Lines []string
	// Partial is true if the file has more than MaxPages pages.
	Partial bool
}

// A request is what read.mjs is given.
type request struct {
	Files    map[string][]byte `json:"files"`
	PDF      []byte            `json:"pdf"`
	MaxPages int               `json:"maxPages"`
}

// A reply is what read.mjs answers.
type reply struct {
	Pages           []page
	Partial, Locked bool
	Failure         string
}

// Read returns the text of a PDF, with the values of its form.
func Read(ctx context.Context, data []byte) (Text, error) {
	r, err := run(ctx, data)
	switch {
	case err != nil:
		return Text{}, err
	case r.Locked:
		return Text{}, errors.New("the PDF needs a password: use a copy that has none")
	case r.Failure != "":
		return Text{}, fmt.Errorf("the PDF is damaged or incomplete: %.200s", r.Failure)
	}
	text, hasText := Text{Partial: r.Partial}, false
	for i, p := range r.Pages {
		lines := p.lines()
		if len(lines) == 0 {
			lines = []string{fmt.Sprintf("[page %d has no text: it is blank or a scan]", i+1)}
		} else {
			hasText = true
		}
		text.Lines = append(text.Lines, lines...)
	}
	if !hasText {
		return Text{}, errors.New("the PDF has no text: it is probably a scan, which needs OCR")
	}
	return text, nil
}

func run(ctx context.Context, data []byte) (reply, error) {
	node, err := installed.Node()
	if err != nil {
		return reply{}, fmt.Errorf("the PDF cannot be read: %w", err)
	}
	files, err := unpack()
	if err != nil {
		return reply{}, err
	}
	input, err := json.Marshal(request{Files: files, PDF: data, MaxPages: MaxPages})
	if err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("the PDF was not read within the limit of %s", timeLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, node, "--disallow-code-generation-from-strings", "--max-old-space-size=1024", "--input-type=module", "--eval", script)
	cmd.Stdin, cmd.Env, cmd.WaitDelay = bytes.NewReader(input), environment(), time.Second
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return reply{}, context.Cause(ctx)
	}
	if err != nil {
		return reply{}, fmt.Errorf("the PDF is damaged, or too complex to be read: Node.js ended with %w", err)
	}
	var r reply
	if err := json.Unmarshal(output, &r); err != nil {
		return reply{}, fmt.Errorf("the PDF cannot be read: %w", err)
	}
	return r, nil
}

// environment has what Node.js and its version managers need to start, and none of the program's keys.
func environment() []string {
	variables := []string{}
	for _, name := range []string{"PATH", "HOME", "SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "LD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// unpack returns the files of pdf.js by their names.
func unpack() (map[string][]byte, error) {
	archive, err := zip.NewReader(strings.NewReader(library), int64(len(library)))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, file := range archive.File {
		if file.FileInfo().IsDir() {
			continue
		}
		if files[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
			return nil, err
		}
	}
	return files, nil
}
