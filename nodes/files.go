package nodes

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
)

// addFiles adds those of the downloads that the state does not have yet.
func (s *State) addFiles(files []executor.Download) {
	for _, file := range s.newFiles(files) {
		file.Item = s.Memo.Program.FramesOpened
		s.Downloads, s.Files = immutable.Append(s.Downloads, file.Path), immutable.Append(s.Files, file)
	}
}

// newFiles returns those of a browser's downloads that have come after the last one which the state has.
func (s *State) newFiles(files []executor.Download) []executor.Download {
	for i, file := range slices.Backward(files) {
		if slices.Contains(s.Downloads, file.Path) {
			return files[i+1:]
		}
	}
	return files
}

// withheldFiles returns the paths of the files that earlier items of the running loops have got.
// If Bob's invoice does not come, a step that reads *.pdf must fail, and not read Ann's.
func (s *State) withheldFiles() (paths []string) {
	for _, loop := range s.Memo.Program.Loops {
		for _, file := range s.Files {
			if loop.FramesBefore < file.Item && file.Item < loop.Frame.Number {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}
