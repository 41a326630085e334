package main

import (
	"context"
	"crypto/sha1"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// wikiFiles are the settings and pages that each wiki starts with.
//
//go:embed wiki
var wikiFiles embed.FS

// password is every account's.
const password = "tr0ub4dor-horse"

// passwordHash is as the wiki's settings have it stored.
var passwordHash = fmt.Sprintf("%x", sha1.Sum([]byte(password)))

// A wiki is Debian's DokuWiki, served with settings and pages of its own.
type wiki struct{ dir, url string }

func serveWiki(ctx context.Context, program string) (*wiki, error) {
	dir, err := os.MkdirTemp("", "wiki")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = os.RemoveAll(dir) })
	w := &wiki{dir: dir}
	if err := w.furnish(); err != nil {
		return nil, err
	}
	php := func(args ...string) *exec.Cmd {
		return exec.CommandContext(ctx, "php", append([]string{"-d", "auto_prepend_file=" + filepath.Join(dir, "prepend.php")}, args...)...)
	}
	if out, err := php(filepath.Join(program, "bin/indexer.php"), "-q").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cannot run DokuWiki, which `make eval` installs on Debian: %w %s", err, out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	server := php("-S", address, "-t", program)
	if err := errors.Join(listener.Close(), server.Start()); err != nil {
		return nil, err
	}
	go server.Wait() //nolint:errcheck // the context kills it
	for range 100 {
		if conn, err := net.Dial("tcp", address); err == nil {
			w.url = "http://" + address + "/doku.php"
			return w, conn.Close()
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil, errors.New("the server of DokuWiki did not start")
}

func (w *wiki) furnish() error {
	files, _ := fs.Sub(wikiFiles, "wiki")
	errs := []error{os.CopyFS(w.dir, files)}
	for _, folder := range strings.Fields("attic cache index locks log media media_attic media_meta meta tmp") {
		errs = append(errs, os.Mkdir(filepath.Join(w.dir, folder), 0o700))
	}
	var users []byte
	for name, groups := range map[string]string{"admin": "admin,user", "editor": "user", "guest": "visitor", "temp1": "visitor", "temp2": "visitor"} {
		users = fmt.Appendf(users, "%s:%s:%[1]s account:%[1]s@example.org:%[3]s\n", name, passwordHash, groups)
	}
	return errors.Join(append(errs, os.WriteFile(filepath.Join(w.dir, "users.auth.php"), users, 0o600))...)
}

// read returns a file of the wiki, or "" if there is none.
func (w *wiki) read(path string) string {
	text, _ := os.ReadFile(filepath.Join(w.dir, path))
	return string(text)
}

// pagesAre reports a page that differs from what it was, once the old and new strings are replaced in that.
func (w *wiki) pagesAre(oldnew ...string) error {
	return fs.WalkDir(wikiFiles, "wiki/pages", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		was, _ := wikiFiles.ReadFile(path)
		want, is := strings.NewReplacer(oldnew...).Replace(string(was)), w.read(strings.TrimPrefix(path, "wiki/"))
		if trimmed(is) != trimmed(want) {
			return fmt.Errorf("%s reads %q", entry.Name(), is)
		}
		return nil
	})
}

// trimmed drops only the space that ends a line or the page: line ends and indents are the wiki's syntax.
func trimmed(page string) string {
	return regexp.MustCompile(`(?m)[ \t\r]+$`).ReplaceAllString(strings.TrimRight(page, " \t\r\n"), "")
}
