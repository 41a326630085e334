package agent

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
)

// withDownloadFolders says where a browser of the run puts its files. A dry run has a folder of its own, and touches none of the user's.
func (r *runner) withDownloadFolders(config executor.Config) executor.Config {
	var own string
	if r.StateDir != "" {
		own = filepath.Join(r.runDir(r.id), "downloads")
	}
	if r.goal.DryRun {
		r.dryDownloads = cmp.Or(r.dryDownloads, own, filepath.Join(os.TempDir(), "graphrun-downloads-"+rand.Text()))
		config.DownloadDir, config.SaveDir = r.dryDownloads, ""
	}
	config.DownloadDir = cmp.Or(config.DownloadDir, own)
	return config
}

// dropDryDownloads removes the files of a dry run that has ended. One that was cut off needs them to go on.
func (r *runner) dropDryDownloads() {
	if r.dryDownloads != "" && r.state.Status != "" {
		_ = os.RemoveAll(r.dryDownloads) // the run's outcome does not depend on it
	}
}

// downloadsOf returns the paths of a run's files: that of its copy, for a file which was saved under a name or in a folder of the user's.
func downloadsOf(s nodes.State) []string {
	paths := listOf(s.Downloads)
	for _, file := range s.Files {
		if i := slices.Index(s.Downloads, file.Path); i >= 0 && file.Copy != "" {
			paths[i] = file.Copy
		}
	}
	return paths
}

// baseNames stands for files that are not kept.
func baseNames(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return names
}
