package statefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/graphrun/graphrun/internal/textfile"
)

// largest is the size of the largest file, in megabytes.
const largest = 16

// Read returns the text of a state file.
func Read(path string) ([]byte, error) { return textfile.ReadUpTo(path, largest) }

// Check reports why nothing could be added to a file, so that nobody signs in in vain.
func Check(path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot save to %s: %w", path, err)
	}
	_, err := load(path)
	return err
}

// load returns an empty state for a file that is not there yet, and for a pipe or a device.
func load(path string) (*state, error) {
	if isStream(path) {
		return parse(nil)
	}
	data, err := Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is left as it is: %w; name another file", path, err)
	}
	return s, nil
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Remove deletes a file. It waits for a run that is just writing to it, which would otherwise put it back.
func Remove(ctx context.Context, path string) error {
	if isMissing(path) {
		return fs.ErrNotExist
	}
	lock, err := acquire(ctx, path)
	if err != nil {
		return err
	}
	defer lock.Close()
	return os.Remove(path)
}

// update changes a file under a lock, and leaves it readable by its user alone.
// If mustExist is true and the file is gone, it stays gone.
func update(ctx context.Context, path string, mustExist bool, change func(*state)) error {
	if !isStream(path) {
		lock, err := acquire(ctx, path)
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	if mustExist && isMissing(path) {
		return nil
	}
	s, err := load(path)
	if err != nil {
		return err
	}
	change(s)
	data := s.encode()
	if len(data) > largest<<20 {
		return fmt.Errorf("%s is left as it is, since it would be over the limit of %d MB: give this site a file of its own", path, largest)
	}
	return textfile.WritePrivate(path, data)
}

// acquire locks a file beside the state, since the state's own file is replaced with each change.
func acquire(ctx context.Context, path string) (*flock.Flock, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("another process keeps it locked"))
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, fmt.Errorf("cannot save to %s: %w", path, err)
	}
	return lock, nil
}
