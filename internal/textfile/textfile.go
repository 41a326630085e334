// Package textfile reads text files as people save them, and writes them safely.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// largest is the limit of [Read], in megabytes.
const largest = 16

// Read returns a file's text as UTF-8 with plain line ends. The file is UTF-8, or UTF-16 with a byte order mark.
func Read(path string) ([]byte, error) { return ReadUpTo(path, largest) }

// ReadUpTo is [Read] with a limit in megabytes.
func ReadUpTo(path string, megabytes int64) ([]byte, error) {
	data, err := Bytes(path, megabytes)
	if err != nil {
		return nil, err
	}
	text, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Bytes returns a file as it is. A file over the limit is refused before it is read, and a pipe once it gets there.
func Bytes(path string, megabytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	limit := megabytes << 20
	tooLarge := fmt.Errorf("%s: it is over the limit of %d MB", path, megabytes)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}

// Decode is [Read] for text that is already in memory.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not UTF-8, nor UTF-16 with a byte order mark: save it as UTF-8")
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))), nil
}

// DecodeAny is [Decode] for a file that a site has made, and that its user cannot save anew. A text that is
// not Unicode is read in the named encoding. If none is named that is Windows-1252, and guess says so.
func DecodeAny(data []byte, name string) (_, guess string, _ error) {
	text, err := Decode(data)
	if err == nil {
		return string(text), "", nil
	}
	switch hasTwo := len(data) >= 2; {
	case name != "":
	case hasTwo && data[0] != 0 && data[1] == 0:
		name = "UTF-16LE"
	case hasTwo && data[0] == 0 && data[1] != 0:
		name = "UTF-16BE"
	default:
		name, guess = "Windows-1252", "Windows-1252"
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", "", fmt.Errorf("there is no encoding %q: give one such as windows-1251 or shift_jis", name)
	}
	if text, err = encoding.NewDecoder().Bytes(data); err == nil {
		text, err = Decode(text)
	}
	if err != nil || bytes.ContainsAny(text, "\x01\x02\x03\x04\x05\x06") {
		return "", "", errors.New("it is not text")
	}
	return string(text), guess, nil
}

// Write replaces a file whole or not at all. A new file is private to the user.
func Write(path string, data []byte) error { return write(path, data, true) }

// WritePrivate is [Write] for a file that only its user may read, whatever the file before it allowed.
func WritePrivate(path string, data []byte) error { return write(path, data, false) }

func write(path string, data []byte, keepMode bool) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	info, missing := os.Stat(path)
	if missing == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600) // a pipe or a device
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	if _, err = draft.Write(data); err == nil && missing == nil && keepMode {
		err = draft.Chmod(info.Mode())
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return os.Rename(draft.Name(), path)
}
