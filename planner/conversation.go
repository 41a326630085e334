package planner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// save writes a request and its reply to the next free number in the conversation's folder.
func (p *llm) save(q question, user, reply string) error {
	dir := p.config.ConversationDir
	if dir == "" {
		return nil
	}
	err := os.MkdirAll(dir, 0o700)
	entries, _ := os.ReadDir(dir)
	for n := len(entries) + 1; err == nil; n++ {
		var file *os.File
		file, err = os.OpenFile(filepath.Join(dir, fmt.Sprintf("%03d-%s.txt", n, q.name)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) { // a request beside this one took it
			err = nil
			continue
		}
		if err == nil {
			_, err = fmt.Fprintf(file, "--- system\n%s\n--- user\n%s\n--- reply\n%s\n", q.system, user, reply)
			if err = errors.Join(err, file.Close()); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("save the conversation: %w", err)
}
