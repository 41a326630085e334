package batch

import (
	"bytes"
	"context"
	"os"
	"time"
)

const pollEvery = 200 * time.Millisecond

// Follow sends the tasks of a file of JSON Lines as they are appended, until the
// context ends. It waits for a line's end, and starts again when the file is replaced or truncated.
func (r *Reader) Follow(ctx context.Context, tasks chan<- Task) {
	defer close(tasks)
	for ctx.Err() == nil {
		if file, err := os.Open(r.Path); err == nil {
			r.tail(ctx, file, tasks)
			_ = file.Close()
		} else {
			time.Sleep(pollEvery)
		}
	}
}

func (r *Reader) tail(ctx context.Context, file *os.File, tasks chan<- Task) {
	r.seen = nil // a file that an editor has replaced has its old lines again
	var pending, head []byte
	number, offset, chunk := 0, int64(0), make([]byte, 64<<10)
	for replaced := false; ctx.Err() == nil; {
		// A file that was truncated and has grown again no longer starts as it did.
		if n, _ := file.ReadAt(chunk[:len(head)], 0); !bytes.Equal(chunk[:n], head) {
			return
		}
		n, _ := file.ReadAt(chunk, offset)
		offset += int64(n)
		head = append(head, chunk[:min(n, 4096-len(head))]...)
		for piece := range bytes.Lines(chunk[:n]) {
			if len(pending) <= longestLine+len("\r\n") {
				pending = append(pending, piece...)
			}
			if !bytes.HasSuffix(piece, []byte("\n")) {
				continue
			}
			number++
			if task, ok := r.jsonLine(number, pending); ok {
				select {
				case tasks <- task:
				case <-ctx.Done():
				}
			}
			pending = nil
		}
		if n > 0 {
			continue
		}
		if replaced { // and what was written to the old file since has been read
			return
		}
		open, _ := file.Stat()
		named, err := os.Stat(r.Path)
		replaced = err == nil && (!os.SameFile(open, named) || named.Size() < offset)
		time.Sleep(pollEvery)
	}
}
