package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/filename"
	"github.com/graphrun/graphrun/internal/words"
)

// A Download is a file that has arrived.
type Download struct {
	// Path is where the browser has put the file. That is the one which is read and uploaded, so nothing that happens in a SaveDir matters to a run.
	Path string `json:"path"`
	// Name is what the site called the file, and SavedAs what the call's SaveAs did, if it had one.
	Name    string `json:"name"`
	SavedAs string `json:"saved_as,omitempty"`
	// Copy is the path of the copy that was made for a SaveAs or a SaveDir, if one was.
	Copy string `json:"copy,omitempty"`
	// Language is that of the page which the file came from, and so of its numbers and dates.
	Language string `json:"language,omitempty"`
	// Item counts the items of loops that had begun when the file came. A run fills it in, and a browser does not.
	Item int `json:"item,omitempty"`
}

// Matches reports whether a name, or a pattern such as *.csv, means this file.
func (d Download) Matches(pattern string) bool {
	names := []string{d.SavedAs, strings.TrimSuffix(d.SavedAs, filename.Ext(d.Name)), d.Name, d.Copy, d.Path}
	return slices.ContainsFunc(names, func(name string) bool { return filename.Matches(pattern, name) })
}

// downloads are the files that one browser has got.
type downloads struct {
	all []Download
	// saveAs is the name for those that arrive now.
	saveAs string
	// failure says why one could not be copied. The next call to end reports it.
	failure error
}

// savedFolder is in the DownloadDir, and gets the files of a SaveAs if there is no SaveDir. The driver would replace one that lay beside its own.
const savedFolder = "saved"

// Downloads returns the paths of the files downloaded so far, in the DownloadDir.
func (b *Browser) Downloads() (paths []string) {
	for _, file := range b.downloads.all {
		paths = append(paths, file.Path)
	}
	return paths
}

// DownloadedFiles returns all that is known of those files.
func (b *Browser) DownloadedFiles() []Download { return b.downloads.all }

// noteDownload files a download that has arrived, and copies it to where it is wanted.
func (b *Browser) noteDownload(event protocol.BrowserEvent) {
	file := Download{Path: filepath.Join(b.config.DownloadDir, event.Text), Name: filename.Safe(b.redactor.Redact(event.Suggested)), Language: b.snapshots.language}
	folder := b.config.SaveDir
	if name := b.downloads.saveAs; name != "" {
		if filename.Ext(name) == "" {
			name += filename.Ext(file.Name)
		}
		file.SavedAs, folder = filename.Safe(name), cmp.Or(folder, filepath.Join(b.config.DownloadDir, savedFolder))
	}
	if folder != "" {
		if path, err := filename.Copy(file.Path, folder, cmp.Or(file.SavedAs, file.Name)); err != nil {
			b.downloads.failure = fmt.Errorf("the download %s could not be kept in %s: %w", file.Path, folder, err)
		} else {
			file.Copy = path
		}
	}
	b.downloads.all = append(b.downloads.all, file)
}

// fileWait is how long a call waits for a file that the site has not begun to send.
const fileWait = 10 * time.Second

// awaitFile lets the page work until a file is there, and reports whether it is.
func (c *callRun) awaitFile(ctx context.Context, isThere func() bool) (bool, error) {
	const pause = 100 * time.Millisecond
	deadline := time.Now().Add(fileWait)
	for !isThere() && time.Now().Before(deadline) && c.status.Dialog == nil && c.holds.refusal == nil {
		if err := c.see(ctx, leavingWait, false); err != nil {
			return false, err
		}
		if err := sleep(ctx, pause); err != nil {
			return false, err
		}
	}
	return isThere(), nil
}

// runSaving runs a call's tool. If the call has a SaveAs, it must bring a file.
func (c *callRun) runSaving(ctx context.Context, tool *declaration) error {
	c.downloads.saveAs = c.call.SaveAs
	defer func() { c.downloads.saveAs = "" }()
	earlier := len(c.downloads.all)
	saved := func() []Download {
		return slices.DeleteFunc(slices.Clone(c.downloads.all[earlier:]), func(d Download) bool { return d.SavedAs == "" })
	}
	err := tool.run(ctx, c)
	if err == nil && c.call.SaveAs != "" {
		var isThere bool
		if isThere, err = c.awaitFile(ctx, func() bool { return len(saved()) > 0 }); err == nil && !isThere {
			err = cause.StepIneffective.Wrap(fmt.Errorf("it got no file to save as %q", c.call.SaveAs))
		}
	}
	for _, file := range saved() {
		if file.Copy != "" {
			c.outcome.add(SavedAs, "saved as %s", filepath.Base(file.Copy))
		}
	}
	err, c.downloads.failure = cmp.Or(err, c.downloads.failure), nil
	return err
}

// runsFiles returns the downloads of the whole run that the call may use, the latest last.
func (c *callRun) runsFiles() (files []Download) {
	isPassed := map[string]bool{}
	for _, path := range c.options.Withheld {
		isPassed[path] = true
	}
	for _, file := range slices.Concat(c.options.Downloads, c.downloads.all) {
		if !isPassed[file.Path] {
			files, isPassed[file.Path] = append(files, file), true
		}
	}
	return files
}

// fileFor returns the file that a call means: one that the user gave by just that name, or else the run's latest download that fits,
// or else the only one of the user's that does. It waits for a download that may still be on its way.
func (c *callRun) fileFor(ctx context.Context, pattern string) (file Download, err error) {
	if c.HasPendingWork() && len(c.runsFiles()) > 0 { // a newer file may be coming
		if err := c.see(ctx, leavingWait, false); err != nil {
			return file, err
		}
	}
	isDecided := func() bool {
		file, err = chooseFile(pattern, c.config.Files, c.runsFiles())
		return !errors.Is(err, errNoSuchFile) || !c.HasPendingWork()
	}
	if _, stopped := c.awaitFile(ctx, isDecided); stopped != nil {
		return file, stopped
	}
	return file, err
}

var errNoSuchFile = errors.New("only the files that the user gave and those that this run has downloaded can be used")

func chooseFile(pattern string, given []string, downloaded []Download) (Download, error) {
	whole, _ := filepath.Abs(pattern)
	if i := slices.IndexFunc(given, func(path string) bool { return path == whole || filepath.Base(path) == pattern }); i >= 0 {
		return Download{Path: given[i], Name: filepath.Base(given[i])}, nil
	}
	var names []string
	for _, file := range slices.Backward(downloaded) {
		if file.Matches(pattern) {
			return file, nil
		}
		names = append(names, cmp.Or(file.SavedAs, file.Name))
	}
	switch fitting := slices.DeleteFunc(slices.Clone(given), func(path string) bool { return !filename.Matches(pattern, path) }); len(fitting) {
	case 0:
	case 1:
		return Download{Path: fitting[0], Name: filepath.Base(fitting[0])}, nil
	default:
		return Download{}, fmt.Errorf("%s fits several of the files that were given, %q: name one", pattern, fitting)
	}
	for _, path := range given {
		names = append(names, filepath.Base(path))
	}
	return Download{}, cause.FileNotGiven.Wrap(fmt.Errorf("there is no file %s: %w (%s)", pattern, errNoSuchFile, words.Cut(cmp.Or(strings.Join(names, ", "), "there are none"), 300)))
}
