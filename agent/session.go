package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/statefile"
	"github.com/graphrun/graphrun/nodes"
)

// A Session is a browser for a program that does its own planning, such as a coding agent. It makes one call at a time
// under a run's approval, and [Session.Compile] makes a recipe of those calls. It needs no model, and keeps its
// recording in memory only. It is not safe for concurrent use.
type Session struct {
	// Config is read when the browser is opened, and its Policy and Approval at each call.
	Config Config

	calls     nodes.Session
	browser   *executor.Browser
	recorder  *recording.Recorder // nil if nothing is recorded
	baseline  statefile.Baseline  // what the browser took from the state file
	parts     sessionParts
	hasCalled bool // a call has been made in this browser
}

// Browser returns the session's browser, and opens one if there is none.
func (s *Session) Browser(ctx context.Context) (_ *executor.Browser, err error) {
	if s.browser != nil {
		return s.browser, nil
	}
	config := s.Config.Browser
	config.Writable = s.Config.Approval.Safe
	if s.Config.StateDir != "" {
		config.DownloadDir = filepath.Join(s.Config.StateDir, "downloads")
	}
	if config.Storage, err = statefile.Read(s.Config.StorageFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s.calls.Trail, s.recorder, s.parts = new(nodes.Trail), nil, sessionParts{}
	if !s.Config.NoRecording && config.CDPURL+config.MCPURL == "" {
		s.recorder = recording.NewRecorder(recording.Recording{}, nil)
		s.recorder.Begin(startOf(config))
		config.Recorder, config.Tools = s.recorder, notingTools(s.recorder, config.Tools)
	}
	s.baseline = statefile.Baseline{}
	if s.browser, err = executor.Open(ctx, config); err != nil || config.Storage == nil {
		return s.browser, err
	}
	loaded, err := s.browser.Storage(ctx)
	if err == nil {
		s.baseline, err = statefile.NewBaseline(config.Storage, loaded)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s.browser, nil
}

// SaveStorage adds the browser's cookies and storage to a state file. In the config's own, it replaces only what has changed in this browser.
func (s *Session) SaveStorage(ctx context.Context, path string) (warnings []string, _ error) {
	browser, err := s.Browser(ctx)
	if err != nil {
		return nil, err
	}
	storage, err := browser.Storage(ctx)
	if err != nil {
		return nil, err
	}
	if _, missing := os.Stat(path); path == s.Config.StorageFile && missing == nil {
		return nil, s.baseline.Refresh(ctx, path, storage)
	}
	return statefile.Add(ctx, path, "", storage)
}

// Do makes a call as [nodes.Session.Do] does.
func (s *Session) Do(ctx context.Context, call executor.Call, next ...executor.Call) (executor.Outcome, error) {
	isFirst := !s.hasCalled
	browser, err := s.Browser(ctx)
	if err != nil {
		return executor.Outcome{}, err
	}
	s.calls.Policy, s.calls.Approval, s.hasCalled = s.Config.Policy, s.Config.Approval, true
	outcome, err := s.calls.Do(ctx, browser, call, next...)
	if s.recorder == nil {
		return outcome, err
	}
	if isFirst && s.Config.Browser.ProfileDir != "" { // a profile's storage can be read only once a page of its site is open
		storage, _ := browser.Storage(ctx) // without it a proof may fail, and the recipe is still made
		s.recorder.NoteStorage(string(storage))
	}
	s.recorder.FlushIfDue()
	return outcome, err
}

// Close closes the browser, if one is open, and forgets its calls. The next call opens a new one.
func (s *Session) Close() error {
	browser := s.browser
	s.browser, s.recorder, s.calls.Trail, s.hasCalled = nil, nil, nil, false
	if browser == nil {
		return nil
	}
	return browser.Close()
}
