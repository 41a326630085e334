package batch

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/textfile"
)

// An attemptLog has the latest attempt at each task of one file of results. It is kept in the state folder,
// and an attempt is written to it before its run begins.
type attemptLog struct {
	file     *os.File
	attempts []attempt
	byRun    map[string]int // the index of the attempt that has each run
}

// read takes in a log's attempts. Their statuses are left out, since only the file of results says what is done.
func (l *attemptLog) read(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for text := range bytes.Lines(data) {
		var a attempt
		if json.Unmarshal(text, &a) == nil { // a kill may have cut the last line short, before its run began
			a.Status = ""
			l.note(a)
		}
	}
	return err
}

// note keeps an attempt in place of an earlier one with the same run, or with the run that it retries for the same task.
func (l *attemptLog) note(a attempt) {
	if l.byRun == nil {
		l.byRun = map[string]int{}
	}
	i, isKnown := l.byRun[a.RunID]
	if retried, retries := l.byRun[a.Follows]; !isKnown && retries && l.attempts[retried].ID == a.ID && l.attempts[retried].Task.Input == a.Task.Input {
		i, isKnown = retried, true
	}
	if !isKnown {
		i, l.attempts = len(l.attempts), append(l.attempts, attempt{})
	}
	l.attempts[i] = a
	if a.RunID != "" {
		l.byRun[a.RunID] = i
	}
}

// noteResult gives an attempt the status of its result. One that the log lacks is known by that result alone.
func (l *attemptLog) noteResult(result attempt) {
	i, isKnown := l.byRun[result.RunID]
	switch {
	case !isKnown:
		l.note(result)
	case l.attempts[i].RunID == result.RunID:
		l.attempts[i].Status = result.Status
	}
}

// latestRun returns the run that has retried a run for the same task, or else that run itself.
func (l *attemptLog) latestRun(runID string) string {
	if i, isKnown := l.byRun[runID]; isKnown {
		return l.attempts[i].RunID
	}
	return runID
}

// open writes the log anew, with what has been noted so far, and keeps it open to add to.
func (l *attemptLog) open(path string) (err error) {
	var data []byte
	for _, a := range l.attempts {
		data = append(append(data, shape.Encode(a)...), '\n')
	}
	if err = textfile.WritePrivate(path, data); err == nil {
		l.file, err = os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	}
	return err
}

func (l *attemptLog) add(a attempt) error {
	l.note(a)
	_, err := l.file.Write(append(shape.Encode(a), '\n'))
	return errors.Join(err, l.file.Sync())
}
