package server

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/statefile"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A SignIn is the cookies and storage that runs on one site start with.
type SignIn struct {
	Site    string    `json:"site" doc:"The host, and any port, of those runs' url."`
	Updated time.Time `json:"updated"`
}

func (s *Server) signInDir() string { return filepath.Join(s.config.Agent.StateDir, "sign-ins") }

func (s *Server) signInPath(site string) string {
	return filepath.Join(s.signInDir(), url.QueryEscape(site)+".json")
}

// siteOf returns "" for a run that starts on a blank tab.
func siteOf(r record) string {
	address := startOf(r.Goal)
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	bare, _ := weburl.CutUser(address)
	parsed, err := url.Parse(bare)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host)
}

// signInFor returns the file that a run starts with, and writes its cookies back to: the one that was kept for its site, or else the server's own.
// A run whose sign-in has been forgotten gets none, or that sign-in would live on in the server's own file.
func (s *Server) signInFor(ctx context.Context, r record) (string, error) {
	path := s.signInPath(siteOf(r))
	if _, err := os.Stat(path); err == nil {
		return path, s.noteKeptSignIn(ctx, r.RunID)
	}
	if r.HasKeptSignIn {
		return "", nil
	}
	return s.config.Agent.StorageFile, nil
}

func (s *Server) noteKeptSignIn(ctx context.Context, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.record(ctx, id)
	if err != nil || r.HasKeptSignIn {
		return err
	}
	r.HasKeptSignIn = true
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error { return update(ctx, tx, r) })
}

// KeepSignIn keeps what a run's browser is signed in to, for later runs that start on the same site.
func (s *Server) KeepSignIn(ctx context.Context, id string) (SignIn, error) {
	r, err := s.record(ctx, id)
	if err != nil {
		return SignIn{}, err
	}
	site, screen := siteOf(r), s.screenOf(id)
	switch {
	case site == "":
		return SignIn{}, runs.Conflict.Because("a sign-in is kept for the site that a run starts on, and this run has no url")
	case screen == nil:
		return SignIn{}, runs.Conflict.Because("the run has no open browser: take it over first")
	}
	storage, err := screen.Storage(ctx)
	if err != nil {
		return SignIn{}, runs.Conflict.Because("the browser's cookies cannot be read just now: %v", err)
	}
	if err := errors.Join(os.MkdirAll(s.signInDir(), 0o700), s.noteKeptSignIn(ctx, id)); err != nil {
		return SignIn{}, err
	}
	return SignIn{Site: site, Updated: time.Now().UTC()}, textfile.WritePrivate(s.signInPath(site), storage)
}

func (s *Server) screenOf(id string) *executor.Screen {
	view, isLive := s.View(id)
	if !isLive {
		return nil
	}
	return view.Control.Screen()
}

// SignIns returns those that are kept.
func (s *Server) SignIns() ([]SignIn, error) {
	files, err := os.ReadDir(s.signInDir())
	signIns := []SignIn{}
	for _, file := range files {
		name, isOurs := strings.CutSuffix(file.Name(), ".json")
		site, badName := url.QueryUnescape(name)
		info, gone := file.Info()
		if isOurs && badName == nil && gone == nil {
			signIns = append(signIns, SignIn{Site: site, Updated: info.ModTime().UTC()})
		}
	}
	return signIns, ignoring(fs.ErrNotExist, err)
}

// ForgetSignIn deletes that of a site. A run that has begun with it keeps its own cookies, but never writes them back.
func (s *Server) ForgetSignIn(ctx context.Context, site string) error {
	err := statefile.Remove(ctx, s.signInPath(site))
	if errors.Is(err, fs.ErrNotExist) {
		return runs.NotFound.Because("no sign-in is kept for %q", site)
	}
	return err
}
