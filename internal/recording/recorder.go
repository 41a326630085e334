package recording

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/graphrun/graphrun/internal/safely"
)

// A Log stores the parts of one recording.
type Log interface {
	// Append stores a part after the earlier ones.
	Append(part *Recording) error
	// Clear removes all the parts.
	Clear() error
}

// largestDownload is the size above which a recording keeps only the name of a downloaded file.
const largestDownload = 8 << 20

// mostUnflushed bounds the memory between two flushes, where equal bodies still count each time.
const mostUnflushed = 4 * Limit

// A Recorder makes one run's recording. It hides secrets and writes to its log in the background, so that the run need not wait.
// It is safe for concurrent use.
type Recorder struct {
	mu sync.Mutex
	// heard has what has come since the last flush, with the secrets still in it.
	heard            Recording
	heardSize        int
	personsPasswords []Secret
	// secrets returns the values to hide, and firstNumber is added to the numbers that the present browser gives to its exchanges.
	secrets     func() []Secret
	firstNumber int64
	// flushed is the time of the last flush, and written is closed when that has been written.
	flushed time.Time
	written chan struct{}

	// The rest belongs to the flush whose turn it is.
	log    Log
	whole  Recording
	size   int
	places map[[sha256.Size]byte]int
	hidden []Secret
	err    error
}

// NewRecorder returns a recorder that goes on with a recording, which is empty for a new run. The log may be nil.
func NewRecorder(earlier Recording, log Log) *Recorder {
	r := &Recorder{log: log, whole: earlier, size: earlier.size(), written: make(chan struct{}), secrets: func() []Secret { return nil }}
	r.indexBodies()
	close(r.written)
	return r
}

func (r *Recorder) indexBodies() {
	r.places = map[[sha256.Size]byte]int{}
	for i, body := range r.whole.Bodies {
		r.places[sha256.Sum256(body)] = i + 1
	}
}

// Begin notes the first state of the run's first browser.
func (r *Recorder) Begin(start Start) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard.Start = &start
}

// NoteStorage completes the first state of a browser whose storage was not known when it began. It counts only before the first flush.
func (r *Recorder) NoteStorage(storage string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.heard.Start != nil {
		r.heard.Start.Storage = storage
	}
}

// Attach tells the recorder of its browser. The function is called at each flush, and returns the values to hide.
func (r *Recorder) Attach(secrets func() []Secret) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.secrets, r.firstNumber = secrets, time.Now().UnixMicro()
}

// Hear takes the exchanges that the browser has reported. Their downloads are in the folder.
func (r *Recorder) Hear(exchanges []Exchange, downloads string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, exchange := range exchanges {
		if exchange.Kind == PersonsPassword {
			r.personsPasswords = append(r.personsPasswords, Secret{fieldPassword, string(exchange.Body)})
			continue
		}
		exchange.Number += r.firstNumber
		exchange.Headers = slices.DeleteFunc(exchange.Headers, func(h Header) bool { return !isKept(h.Name) })
		if exchange.From != 0 {
			exchange.From += r.firstNumber
		}
		if exchange.Download != "" {
			exchange.Answer = contentOf(filepath.Join(downloads, exchange.Download))
			exchange.IsIncomplete = exchange.Answer == nil
		}
		r.heard.Exchanges, r.heardSize = append(r.heard.Exchanges, exchange), r.heardSize+len(exchange.Answer)+len(exchange.Body)
	}
	if r.heardSize > mostUnflushed {
		r.heard = Recording{IsOverLimit: true}
	}
}

// contentOf returns nil for a file that is too large to keep.
func contentOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || info.Size() > largestDownload {
		return nil
	}
	content, _ := os.ReadFile(path) // a file that cannot be read is known by its name alone
	return content
}

// NoteChange says that a request is one of the run's changes, and how it has ended so far.
func (r *Recorder) NoteChange(change Change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard.Changes = append(r.heard.Changes, change)
}

// Note keeps what a model extracted or a custom tool returned.
func (r *Recorder) Note(result Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard.Results = append(r.heard.Results, result)
}

// flushInterval is how long pages that were only read may wait to be written. A crash loses no more than those.
const flushInterval = 2 * time.Second

// FlushIfDue has what was heard written to the log if there is a change in it, or if the last flush was a while ago. It does not wait
// for the log. Call it between two calls of the browser, since a password is known to be one only after the call that has typed it.
func (r *Recorder) FlushIfDue() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.heard.Changes) > 0 || time.Since(r.flushed) > flushInterval {
		r.flush()
	}
}

func (r *Recorder) flush() {
	r.flushed = time.Now()
	heard, secrets, earlier, written := r.heard, slices.Concat(r.secrets(), r.personsPasswords), r.written, make(chan struct{})
	r.heard, r.heardSize, r.written = Recording{}, 0, written
	go func() {
		defer close(written)
		<-earlier
		if r.err == nil && !r.whole.IsOverLimit {
			r.err = safely.Call(func() error { return r.write(heard, secrets) }) // no page may bring the run down through its recording
		}
	}()
}

// Finish flushes, waits for the log, and returns the whole recording. After an error of the log, no further part was written.
func (r *Recorder) Finish() (Recording, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
	<-r.written
	return r.whole, r.err
}

func (r *Recorder) write(heard Recording, secrets []Secret) error {
	news := slices.DeleteFunc(slices.Concat(secrets, passwordsIn(heard, secrets)), func(s Secret) bool { return slices.Contains(r.hidden, s) })
	r.hidden = append(r.hidden, news...)
	// An earlier page may have shown a password that was typed only now.
	mustRewrite := len(news) > 0 && r.whole.hide(newMasker(news))
	if mustRewrite {
		r.indexBodies()
	}

	part := r.pack(heard, newMasker(r.hidden))
	part.StandIns = standInsFor(news, r.whole.StandIns)
	r.whole.Append(part)
	if r.size += part.size(); r.size > Limit || part.IsOverLimit {
		r.whole, r.places, mustRewrite = Recording{IsOverLimit: true}, nil, true
	}
	isEmpty := part.Start == nil && len(part.Exchanges)+len(part.Changes)+len(part.Results)+len(part.StandIns) == 0
	switch {
	case r.log == nil:
	case mustRewrite:
		if err := r.log.Clear(); err != nil {
			return err
		}
		return r.log.Append(&r.whole)
	case !isEmpty:
		return r.log.Append(&part)
	}
	return nil
}

// pack hides the secrets in a part, and moves the bodies that are new to its list.
func (r *Recorder) pack(part Recording, m *masker) Recording {
	part.hide(m)
	for i := range part.Exchanges {
		exchange := &part.Exchanges[i]
		*exchange = withoutPasswordFields(*exchange)
		if exchange.Answer == nil {
			continue
		}
		digest := sha256.Sum256(exchange.Answer)
		if r.places[digest] == 0 {
			part.Bodies = append(part.Bodies, exchange.Answer)
			r.places[digest] = len(r.whole.Bodies) + len(part.Bodies)
		}
		exchange.Answer, exchange.Stored = nil, r.places[digest]
	}
	return part
}

// hide puts a mark in the place of each secret, and reports whether there was any.
func (r *Recording) hide(m *masker) (found bool) {
	inBytes := func(data *[]byte) {
		masked := m.mask(*data)
		found, *data = found || !bytes.Equal(masked, *data), masked
	}
	inText := func(text *string) {
		masked := m.maskText(*text)
		found, *text = found || masked != *text, masked
	}
	if r.Start != nil {
		inText(&r.Start.Storage)
	}
	for i := range r.Bodies {
		inBytes(&r.Bodies[i])
	}
	for i := range r.Changes {
		inText(&r.Changes[i].Operation)
		inText(&r.Changes[i].Target)
	}
	for i := range r.Results {
		inText(&r.Results[i].Input)
		inText(&r.Results[i].Task)
		inText(&r.Results[i].Output)
	}
	for i := range r.Exchanges {
		exchange := &r.Exchanges[i]
		inText(&exchange.URL)
		inText(&exchange.Download)
		inBytes(&exchange.Body)
		inBytes(&exchange.Answer)
		for _, headers := range [][]Header{exchange.Headers, exchange.AnswerHeaders} {
			for j := range headers {
				inText(&headers[j].Value)
			}
		}
	}
	return found
}
