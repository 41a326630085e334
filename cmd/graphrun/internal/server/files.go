package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/textfile"
)

// questionPicturePath is in the run's own folder, so the picture is removed with the run.
func (s *Server) questionPicturePath(id string) string {
	return filepath.Join(s.config.Agent.StateDir, "runs", id, "question.jpg")
}

// keepQuestionPicture shows a person what they are asked about. A question can do without.
func (s *Server) keepQuestionPicture(ctx context.Context, id string) {
	path := s.questionPicturePath(id)
	_ = os.Remove(path)
	screen := s.screenOf(id)
	if screen == nil {
		return
	}
	image, _ := screen.Picture(ctx)
	if image != nil {
		_ = textfile.WritePrivate(path, image)
	}
}

// itemPicture begins the name of a failed item's picture.
const itemPicture = "item-"

// Picture returns a run's JPEG by its name: "page" for where it asks or has stopped, "item-1" and so on for its
// failed items, and "task-1" and so on if it keeps screenshots.
func (s *Server) Picture(ctx context.Context, id, name string) (image []byte, _ error) {
	r, err := s.record(ctx, id)
	if err != nil {
		return nil, err
	}
	digits, isOfItem := strings.CutPrefix(name, itemPicture)
	switch number, _ := strconv.Atoi(digits); {
	case name == "page":
		image, err = s.pagePicture(ctx, r)
	case isOfItem && number > 0:
		image, err = agent.LoadPicture(ctx, s.config.Agent, id, number)
	case standsStill(r):
		var pictures map[string][]byte
		pictures, err = s.taskPictures(ctx, id)
		image = pictures[name]
	}
	if image == nil && ignoring(graph.ErrNotFound, err) == nil {
		return nil, runs.NotFound.Because("the run has no picture %q", name)
	}
	return image, err
}

func standsStill(r record) bool {
	status := r.Run.Status.Public()
	return status != runs.Running.Public() && status != runs.Queued.Public()
}

func (s *Server) pagePicture(ctx context.Context, r record) ([]byte, error) {
	if asked, err := os.ReadFile(s.questionPicturePath(r.RunID)); err == nil && r.Run.Question != nil {
		return asked, nil
	}
	if !standsStill(r) || r.Run.Status == runs.Passed { // any picture is from an earlier stop
		return nil, nil
	}
	return agent.LoadPicture(ctx, s.config.Agent, r.RunID, 0)
}

func (s *Server) taskPictures(ctx context.Context, id string) (map[string][]byte, error) {
	trace, err := agent.LoadTrace(ctx, s.config.Agent, id)
	pictures := map[string][]byte{}
	for task, image := range trace.Screenshots {
		pictures[fmt.Sprint("task-", task+1)] = image
	}
	return pictures, err
}

// FileNames gives each of a run's downloads a name of its own. Two can have the same, if one was saved under the site's name for the other.
func FileNames(result agent.Result) []string {
	names, isTaken := []string{}, map[string]bool{}
	for i, path := range result.Downloads {
		name := filepath.Base(path)
		for isTaken[name] {
			name = fmt.Sprintf("%d-%s", i+1, name)
		}
		names, isTaken[name] = append(names, name), true
	}
	return names
}

// Download opens a file that a run has downloaded. The name is looked up among those, and never used as a path.
func (s *Server) Download(ctx context.Context, id, name string) (*os.File, error) {
	result, err := s.Result(ctx, id, 0)
	if err != nil {
		return nil, err
	}
	for i, own := range FileNames(result) {
		if own != name {
			continue
		}
		file, err := os.Open(result.Downloads[i])
		if err != nil {
			return nil, runs.NotFound.Because("the file %q is not on this machine: it was removed, or a worker of the fleet has it", name)
		}
		return file, nil
	}
	return nil, runs.NotFound.Because("the run has downloaded no file %q", name)
}
