package agent

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

// lastPicture is the stored part that shows where a run that did not pass ended.
const lastPicture = "screenshot-last"

// A loopPicture is the latest picture of one task of a loop's body. Each item replaces that of the item
// before it, so a loop of any length has the pictures of its first item, of its last one, and of its failures.
type loopPicture struct {
	// Entry is the index in the ledger of the task that it shows.
	Entry int    `json:"entry"`
	Image []byte `json:"image"`
}

func picturePart(index int) string { return fmt.Sprint("screenshot-", index) }

func loopPicturePart(entry nodes.Entry) string {
	return fmt.Sprintf("screenshot-loop-%x", crc32.ChecksumIEEE(fmt.Append(nil, entry.Step, entry.Place, entry.Description)))
}

// photograph stores a picture of the page before each task is reported.
func (r *runner) photograph(node string, next graph.NodeFunc[nodes.State]) graph.NodeFunc[nodes.State] {
	if node != nodes.Report {
		return next
	}
	seen := map[string]bool{} // the tasks of loops that have a picture of their first item
	return func(ctx context.Context, s nodes.State) (nodes.State, error) {
		image, _ := r.nodes.Browser.Screenshot(ctx) // a run without its picture is no failure
		var err error
		switch part := loopPicturePart(s.Current); {
		case image == nil:
		case s.Current.Frame != 0 && s.Current.Error == "" && seen[part]:
			err = r.store.put(ctx, r.id, part, loopPicture{Entry: len(s.Ledger), Image: image})
		default:
			seen[part] = seen[part] || s.Current.Frame != 0
			err = r.store.put(ctx, r.id, picturePart(len(s.Ledger)), image)
		}
		if err != nil {
			return s, err
		}
		return next(ctx, s)
	}
}

func (r *runner) keepLastPicture(ctx context.Context) error { return r.keepPicture(ctx, lastPicture) }

func (r *runner) keepItemPicture(ctx context.Context, number int) error {
	return r.keepPicture(ctx, itemPicturePart(number))
}

func itemPicturePart(number int) string { return fmt.Sprint("screenshot-item-", number) }

// LoadPicture returns the JPEG that an item's Picture stands for, or with the number 0, that of the result's Page.
// It does not load the run, so it is as quick for a long one. The error is [graph.ErrNotFound] if there is none.
func LoadPicture(ctx context.Context, config Config, runID string, number int) (image []byte, _ error) {
	s, err := config.openStore(ctx)
	if err != nil {
		return nil, err
	}
	defer s.close() //nolint:errcheck // nothing was written
	part := lastPicture
	if number > 0 {
		part = itemPicturePart(number)
	}
	err = s.get(ctx, runID, part, &image)
	return image, err
}

func (r *runner) keepPicture(ctx context.Context, part string) error {
	image, _ := r.nodes.Browser.Screenshot(ctx) // a run without its picture is no failure
	if image == nil {
		return nil
	}
	return r.store.put(ctx, r.id, part, image)
}

// screenshots returns a run's pictures, by the index of their tasks in its history.
func (s *runStore) screenshots(ctx context.Context, runID string, state nodes.State) map[int][]byte {
	images, place := map[int][]byte{}, 0
	for index, entry := range state.History() {
		var image []byte
		var latest loopPicture
		switch {
		case s.get(ctx, runID, picturePart(index), &image) == nil:
			images[place] = image
		case entry.Frame != 0 && s.get(ctx, runID, loopPicturePart(entry), &latest) == nil && latest.Entry == index:
			images[place] = latest.Image
		}
		place++
	}
	return images
}
