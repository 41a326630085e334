package filename

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Copy copies a file into a folder under the [Safe] form of a name, and returns the copy's path.
//
// It replaces nothing, and follows no link. If orders.csv is taken, the copy is orders-2.csv. If the file
// that has the name has the same content too, that file is the copy, so doing it all again leaves no twin.
func Copy(source, folder, name string) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	// Whoever watches the folder never sees half a file.
	draft := filepath.Join(folder, ".graphrun-"+rand.Text())
	defer os.Remove(draft)
	if err := copyContent(source, draft); err != nil {
		return "", err
	}
	name = Safe(name)
	stem, ext := strings.TrimSuffix(name, Ext(name)), Ext(name)
	for n := 2; ; n++ {
		path := filepath.Join(folder, name)
		switch err := moveIfFree(draft, path); {
		case !errors.Is(err, fs.ErrExist):
			return path, err
		case isSameContent(draft, path):
			return path, nil
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
}

func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func copyContent(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close())
}

// moveIfFree gives a file a new path, or returns [fs.ErrExist]. Of two processes that want one path, only one gets it.
func moveIfFree(from, to string) error {
	if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// This file system has no hard links, so an empty file holds the name.
	held, err := create(to)
	if err != nil {
		return err
	}
	return errors.Join(held.Close(), os.Rename(from, to))
}

func isSameContent(path, other string) bool {
	a, errA := os.Lstat(path)
	b, errB := os.Lstat(other)
	if errA != nil || errB != nil || !b.Mode().IsRegular() || a.Size() != b.Size() {
		return false
	}
	sum := digest(path)
	return sum != "" && sum == digest(other)
}

// digest returns "" for a file that cannot be read.
func digest(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return string(hash.Sum(nil))
}
