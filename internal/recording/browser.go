package recording

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/graphrun/graphrun/internal/shape"
)

// This file has what a replay's browser starts with, and what it leaves on the disk.

// Storage returns the browser's first state, or nil. The browser's cookies run out by the real clock, so their dates are moved on.
func (s *StandIn) Storage() json.RawMessage {
	state, isState := shape.Decode([]byte(s.masker.revealText(s.recording.Start.Storage))).(shape.Object)
	if !isState {
		return nil
	}
	cookies, _ := state.Get("cookies").([]any)
	for i, item := range cookies {
		cookie, _ := item.(shape.Object)
		written, _ := cookie.Get("expires").(json.Number)
		if expires, _ := strconv.ParseFloat(string(written), 64); expires > 0 {
			cookies[i] = cookie.With("expires", expires+s.behind.Seconds())
		}
	}
	return shape.Encode(state)
}

// IsSameFile reports whether the file at a path is the one that the run downloaded under a name.
//
// A file that the page made may say when that was. So times do not count in a text, and any other such file is known by its name.
func (s *StandIn) IsSameFile(name, path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	hasSameName := numbersInName.ReplaceAllString(name, "") == numbersInName.ReplaceAllString(filepath.Base(path), "")
	for _, exchange := range s.recording.Exchanges {
		if exchange.Download == "" || exchange.Download != s.masker.maskText(name) || exchange.IsIncomplete {
			continue
		}
		recorded, got := s.withOwnValues(s.recording.answerOf(exchange)), contentOf(path)
		switch isPagesOwn := exchange.Status == 0; {
		case !isPagesOwn:
			return bytes.Equal(recorded, got)
		case utf8.Valid(recorded):
			return bytes.Equal(timeInText.ReplaceAll(recorded, nil), timeInText.ReplaceAll(got, nil))
		}
	}
	return hasSameName
}

var (
	// numbersInName are the time in a file's name, and the number that sets it apart from an earlier file's.
	numbersInName = regexp.MustCompile(`[\d_.:T -]*\d`)
	timeInText    = regexp.MustCompile(`\d\d?:\d\d(:\d\d(\.\d+)?)?|\b\d{13}\b`)
)
