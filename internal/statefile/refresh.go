package statefile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"

	"github.com/graphrun/graphrun/internal/shape"
)

// A Baseline is what a run started with. It has only digests, of the items' names and of their values, so it can be stored as it is.
type Baseline struct {
	// InFile has the items as the file had them. It is nil if there was no file.
	InFile map[string]string `json:"in_file"`
	// InBrowser has them as the browser gave them back, before it opened a page. A browser completes
	// a cookie's attributes, and has placeholders for its own secrets. Neither is a change of the run's.
	InBrowser map[string]string `json:"in_browser"`
}

// NewBaseline returns the baseline of a browser that was started with a file's text, and then gave back this storage.
func NewBaseline(file, browser []byte) (Baseline, error) {
	inFile, fileErr := parse(file)
	inBrowser, browserErr := parse(browser)
	if err := errors.Join(fileErr, browserErr); err != nil || file == nil {
		return Baseline{}, err
	}
	return Baseline{InFile: inFile.digests(), InBrowser: inBrowser.digests()}, nil
}

// Refresh writes to a file what a run has changed since the baseline, and makes that a part of the baseline. An item that another
// run or a login has changed in the file meanwhile stays as it is there, and a file that was deleted meanwhile stays deleted.
func (b *Baseline) Refresh(ctx context.Context, path string, storage []byte) error {
	mustExist := b.InFile != nil
	if mustExist && isMissing(path) {
		return nil
	}
	now, err := parse(storage)
	if err != nil {
		return err
	}
	next := Baseline{InFile: map[string]string{}, InBrowser: now.digests()}
	maps.Copy(next.InFile, b.InFile)
	err = update(ctx, path, mustExist, func(file *state) {
		inFile := file.digests()
		for _, k := range append(file.keys(), now.keys()...) {
			name := digest(k)
			isChangedByRun := next.InBrowser[name] != b.InBrowser[name]
			isChangedByOthers := inFile[name] != b.InFile[name]
			if !isChangedByRun || isChangedByOthers {
				continue
			}
			next.InFile[name] = next.InBrowser[name]
			if file.items[k] = now.items[k]; now.items[k] == nil {
				delete(file.items, k)
			}
		}
	})
	if err == nil {
		*b = next
	}
	return err
}

func (s *state) digests() map[string]string {
	digests := map[string]string{}
	for k, item := range s.items {
		var value any // so that neither spaces nor the order of members count
		_ = json.Unmarshal(item, &value)
		digests[digest(k)] = digest(value)
	}
	return digests
}

func digest(value any) string {
	sum := sha256.Sum256(shape.Encode(value))
	return hex.EncodeToString(sum[:8])
}
