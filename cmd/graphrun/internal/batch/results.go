package batch

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner"
)

// A Line is one result in the file.
type Line struct {
	ID   string            `json:"id"`
	Row  int               `json:"row"` // the task's line in its file
	Vars map[string]string `json:"vars,omitempty"`
	Task Fingerprint       `json:"task,omitzero"`
	agent.Result
	Read       shape.Object `json:"read,omitempty"` // the values that the run read, by their names
	FinishedAt time.Time    `json:"finished_at"`
	Seconds    float64      `json:"seconds"`
}

func lineOf(task Task, result agent.Result, secrets executor.Secrets, took time.Duration) Line {
	l := Line{
		ID: task.ID, Row: task.Line, Vars: task.allVars(secrets), Task: task.fingerprint(),
		Result: result, FinishedAt: time.Now().UTC(), Seconds: took.Round(time.Millisecond).Seconds(),
	}
	for name, value := range l.Vars {
		l.Vars[name] = conceal.Line(value, nil)
		if task.isPassword(name, result.Passwords) {
			l.Vars[name] = template.Of(name)
		}
	}
	l.Read = readBy(result)
	return l
}

// readBy returns the values that a run has read, by their names.
func readBy(result agent.Result) (read shape.Object) {
	for _, e := range result.Extracted {
		read = read.With(cmp.Or(e.Name, e.Origin.Title, e.Task), shape.Decode(e.Data))
	}
	return read
}

// isPassword reports whether a variable stands in for a recipe's secret, or is among those that runs have found to be passwords.
func (t Task) isPassword(name string, found []string) bool {
	return indexOf(found, name) >= 0 || t.Goal.Recipe != nil && indexOf(t.Goal.Recipe.Secrets, name) >= 0
}

// Results is the file of results, which one process has at a time.
type Results struct {
	file  *os.File
	table string // the CSV that is made from the file, if one was asked for
	lock  *flock.Flock
	epoch string // in every run's ID, so that a run is found again after a kill, and not after a fresh start

	retry bool // the results that did not pass have been taken out

	mu    sync.Mutex
	log   attemptLog
	tried []Line // the results of a dry run, which are written to no file
}

// An Opening says how a file of results is taken up.
type Opening struct {
	Fresh   bool // the old file is kept with .old added to its name
	Retry   bool // the results that did not pass are taken out
	Endless bool // the batch has no end at which a table could be written
	DryRun  bool // the file only says which tasks are done, and nothing is written
}

// OpenResults opens the file to add to it.
func OpenResults(path, stateDir string, how Opening) (_ *Results, err error) {
	if how.DryRun {
		return readResults(path, stateDir, how)
	}
	path, table, err := journalOf(path, how)
	if err != nil {
		return nil, err
	}
	notes := notesOf(path, stateDir)
	r := &Results{table: table, lock: flock.New(notes + ".lock"), retry: how.Retry}
	if err := os.MkdirAll(filepath.Dir(notes), 0o700); err != nil {
		return nil, err
	}
	if locked, err := r.lock.TryLock(); err != nil || !locked {
		return nil, errors.Join(fmt.Errorf("another batch is writing %s: wait for it, or pass another --out", path), err)
	}
	defer func() {
		if err != nil {
			_ = r.lock.Unlock()
		}
	}()
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	epoch, _ := os.ReadFile(notes)
	if err != nil || how.Fresh || len(epoch) == 0 {
		epoch = []byte(rand.Text())
	} else if err := r.log.read(notes + ".attempts"); err != nil {
		return nil, err
	}
	kept, err := r.sift(old)
	if err != nil {
		return nil, fmt.Errorf("%s is not a file of results (%w): pass another --out", path, err)
	}
	if how.Fresh && len(old) > 0 {
		kept, r.log, err = nil, attemptLog{}, textfile.Write(path+".old", old)
	}
	if err == nil { // before any result is taken out
		err = r.log.open(notes + ".attempts")
	}
	if err == nil && !bytes.Equal(kept, old) {
		err = textfile.Write(path, kept)
	}
	if r.epoch = string(epoch); err == nil {
		err = textfile.Write(notes, epoch)
	}
	if err == nil {
		r.file, err = os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	}
	return r, err
}

// notesOf returns how the names of the files begin that the state folder has for a file of results.
func notesOf(path, stateDir string) string {
	whole, _ := filepath.Abs(path)
	return filepath.Join(stateDir, "batches", digest(whole))
}

// sift notes what is done, and returns the lines to keep. A last line that a kill cut short is written again.
func (r *Results) sift(old []byte) (kept []byte, _ error) {
	number := 0
	for text := range bytes.Lines(bytes.TrimPrefix(old, []byte("\uFEFF"))) {
		var l attempt
		number++
		switch err := json.Unmarshal(text, &l); {
		case len(bytes.TrimSpace(text)) == 0, err != nil && text[0] == '{' && !bytes.HasSuffix(text, []byte("\n")):
		case err != nil || l.Status == "":
			return nil, fmt.Errorf("line %d has no status", number)
		default:
			r.log.noteResult(l)
			if r.keeps(l.Status) {
				kept = append(append(kept, bytes.TrimRight(text, "\r\n")...), '\n')
			}
		}
	}
	return kept, nil
}

// keeps reports whether a result with this status stands, so that its task is not run again.
func (r *Results) keeps(status planner.Status) bool {
	return status == planner.Passed || status != "" && !r.retry
}

// attempts returns those that have been made so far, the earliest first.
func (r *Results) attempts() []attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.log.attempts)
}

// begin notes an attempt, before its run can send anything.
func (r *Results) begin(a attempt) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.add(a)
}

func (r *Results) add(l Line) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.log.noteResult(attempt{ID: l.ID, Row: l.Row, Vars: l.Vars, RunID: l.RunID, Task: l.Task, Status: l.Status})
	_, err := r.file.Write(append(shape.Encode(l), '\n'))
	return errors.Join(err, r.file.Sync())
}

// Close lets another batch have the file.
func (r *Results) Close() error {
	if r.file == nil { // a dry run has only read it
		return nil
	}
	return errors.Join(r.file.Close(), r.log.file.Close(), r.lock.Unlock())
}
