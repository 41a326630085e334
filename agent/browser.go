package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/statefile"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// maxRestarts bounds how often a lost browser is replaced within one call of Run or Resume.
const maxRestarts = 3

func (r *runner) canRestart(err error) bool {
	return errors.Is(err, executor.ErrLost) && !errors.Is(err, errors.ErrUnsupported) && r.restarts < maxRestarts
}

// restart is the detour that replaces a lost browser.
func (r *runner) restart(ctx context.Context, s nodes.State) (nodes.State, error) {
	r.warn(s.Step, "the browser was lost; going on in a new one")
	r.closeBrowser()
	r.restarts++
	r.Browser.Within, r.nodes.Resumed = nil, true
	return s, r.openBrowser(ctx, s)
}

func (r *runner) openBrowser(ctx context.Context, s nodes.State) (err error) {
	config := r.Browser
	config.DryRun = r.goal.DryRun
	if isOurs := config.CDPURL+config.MCPURL == ""; isOurs {
		config.Timezone = cmp.Or(r.goal.Timezone, config.Timezone)
	}
	config = r.withDownloadFolders(config)
	if r.storage, err = r.store.session(ctx, r.id); err != nil {
		return err
	}
	if _, missing := os.Stat(r.StorageFile); missing == nil {
		r.foundStorageFile = true
	}
	// After a new sign-in, the file is newer than the cookies that ran out.
	readsFile := r.StorageFile != "" && !r.makesStorageFile() && (r.storage == nil || s.Step == 0 || s.Memo.SignedOut)
	if readsFile {
		if r.storage, err = statefile.Read(r.StorageFile); err != nil {
			return cause.BadStorage.Wrap(fmt.Errorf("the storage state cannot be read (%w)", err))
		}
	}
	if r.storage != nil {
		config.Storage = r.storage
	}
	config = r.withRecorder(ctx, s, config)
	r.nodes.Browser, err = r.open(ctx, config)
	if err == nil && readsFile && config.CDPURL+config.MCPURL == "" {
		if err = r.keepBaseline(ctx, r.storage); err != nil {
			r.closeBrowser()
		}
	}
	if err == nil && r.Control != nil {
		r.Control.change(func() { r.Control.screen = r.nodes.Browser.Screen() })
	}
	return err
}

// open opens a browser, within one of the pool's if there is a pool.
func (r *runner) open(ctx context.Context, config executor.Config) (_ *executor.Browser, err error) {
	r.giveBack = func() {}
	if r.Pool != nil && config.InMemory == nil {
		if config.Within, r.giveBack, err = r.Pool.Borrow(ctx); err != nil {
			return nil, err
		}
	}
	browser, err := executor.Open(ctx, config)
	if err != nil {
		r.giveBack()
	}
	return browser, err
}

func (r *runner) closeBrowser() {
	if r.Control != nil {
		r.Control.change(func() { r.Control.screen = nil })
	}
	if r.nodes.Browser != nil {
		_ = r.nodes.Browser.Close() // the run's outcome does not depend on it
		r.nodes.Browser = nil
		r.giveBack()
		r.finishRecording()
	}
}

// makesStorageFile reports whether the run is a replay that is to save a sign-in for the first time.
func (r *runner) makesStorageFile() bool {
	_, err := os.Stat(r.StorageFile)
	return r.goal.Recipe != nil && errors.Is(err, fs.ErrNotExist)
}

// keepSession stores the cookies, unless the browser is one that keeps its own.
func (r *runner) keepSession(ctx context.Context) error {
	if c := r.Browser; c.CDPURL != "" || c.MCPURL != "" {
		return nil
	}
	storage, err := r.nodes.Browser.Storage(ctx)
	if err != nil || storage == nil || bytes.Equal(storage, r.storage) {
		return err
	}
	r.storage = storage
	return r.store.putSession(ctx, r.id, storage)
}

func (r *runner) refreshStorageFile(ctx context.Context, s nodes.State) {
	if r.StorageFile == "" || s.Status != planner.Passed || r.storage == nil || r.goal.DryRun { // a page may have stored what was held, to send it later
		return
	}
	if err := r.writeStorageFile(ctx); err != nil {
		r.warn(s.Step, "the sign-in could not be kept fresh: "+err.Error())
	}
}
