package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// An officeWiki is a wiki that a goal can add pages to.
type officeWiki struct {
	*wiki
	// index brings the search up to date with the pages.
	index func()
	// err holds what went wrong while data was added. The next reading of the records reports it.
	err error
}

func officeWikiStarter(program string) func(context.Context) (*officeWiki, error) {
	return func(ctx context.Context) (*officeWiki, error) {
		served, err := serveWiki(ctx, program)
		if err != nil {
			return nil, err
		}
		w := &officeWiki{wiki: served}
		w.index = func() {
			prepend := "auto_prepend_file=" + filepath.Join(w.dir, "prepend.php")
			w.note(exec.CommandContext(ctx, "php", "-d", prepend, filepath.Join(program, "bin/indexer.php"), "-q", "-c").Run())
		}
		return w, nil
	}
}

func (w *officeWiki) signIn() (url, user, secret string) { return w.url, "editor", password }

func (w *officeWiki) note(err error) { w.err = errors.Join(w.err, err) }

func (w *officeWiki) write(path, text string) {
	file := filepath.Join(w.dir, path)
	w.note(os.MkdirAll(filepath.Dir(file), 0o700))
	w.note(os.WriteFile(file, []byte(text), 0o600))
}

// addPages writes pages by their IDs, such as office:travel, and makes them searchable.
func (w *officeWiki) addPages(pages map[string]string) {
	for id, text := range pages {
		w.write("pages/"+strings.ReplaceAll(id, ":", "/")+".txt", text)
	}
	w.index()
}

func (w *officeWiki) records() (records, error) {
	all := records{}
	for line := range strings.Lines(w.read("users.auth.php")) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) == 5 {
			groups := sortedList(strings.Split(fields[4], ",")...)
			all.add("user", fields[0], record{"password": fields[1], "name": fields[2], "mail": fields[3], "groups": groups})
		}
	}
	all["access rules"] = record{"text": w.read("acl.auth.php")}
	err := fs.WalkDir(os.DirFS(filepath.Join(w.dir, "pages")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		id := strings.ReplaceAll(strings.TrimSuffix(path, ".txt"), "/", ":")
		all.add("page", id, record{"namespace": filepath.Dir(path), "text": w.read("pages/" + path)})
		return nil
	})
	return all, errors.Join(w.err, err)
}
