package api

import (
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addOutputs() {
	route(a, operation(http.MethodGet, "/v1/runs/{id}/details", "get-details", "Get a run as the console shows it"), a.getDetails)
	route(a, giving("text/csv", operation(http.MethodGet, "/v1/runs/{id}/data.csv", "get-data", "Get a run's data as a table")), a.getData)
	route(a, giving("image/jpeg", operation(http.MethodGet, "/v1/runs/{id}/pictures/{name}", "get-picture", "Get a picture of a run")), a.getPicture)
	route(a, giving("application/octet-stream", operation(http.MethodGet, "/v1/runs/{id}/files/{name}", "get-file", "Get a file that a run has downloaded")), a.getFile)
}

func (a *routes) getDetails(ctx context.Context, in *ofRun) (*reply[server.Details], error) {
	return replyWith(a.server.Details(ctx, in.ID))
}

// A file is a response that is not JSON.
type file struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func attachment(name string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": name})
}

func (a *routes) getData(ctx context.Context, in *ofRun) (*file, error) {
	result, err := a.server.Result(ctx, in.ID, 0)
	if err != nil {
		return nil, err
	}
	table := report.DataTable(result)
	if len(table.Columns) == 0 {
		return nil, &runs.Refusal{Kind: runs.NotFound, Message: fmt.Sprintf("the run is %s, and has no rows of data", result.Status)}
	}
	return &file{ContentType: "text/csv; charset=utf-8", Disposition: attachment(in.ID + ".csv"), Body: table.CSV()}, nil
}

type namedInRun struct {
	ID   string `path:"id"`
	Name string `path:"name"`
}

func (a *routes) getPicture(ctx context.Context, in *namedInRun) (*file, error) {
	image, err := a.server.Picture(ctx, in.ID, in.Name)
	return &file{ContentType: "image/jpeg", Disposition: "inline", Body: image}, err
}

// getFile gives every file as an attachment, since a site may have made it.
func (a *routes) getFile(ctx context.Context, in *namedInRun) (*huma.StreamResponse, error) {
	opened, err := a.server.Download(ctx, in.ID, in.Name)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(c huma.Context) {
		defer opened.Close()
		c.SetHeader("Content-Type", "application/octet-stream")
		c.SetHeader("Content-Disposition", attachment(in.Name))
		_, _ = io.Copy(c.BodyWriter(), opened) // the client may be gone
	}}, nil
}
