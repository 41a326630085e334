package protocol

import (
	"encoding/json"

	"github.com/graphrun/graphrun/executor/internal/server"
)

// Config is what a driver is started with.
type Config struct {
	// ID names the driver in a server that other drivers may use too.
	ID string `json:"id"`
	// Guest is true if the browser is someone else's, so that only the driver's own tabs may be touched.
	Guest bool `json:"guest"`
	// Attached is true if that browser was attached to through its debugging port.
	Attached bool `json:"attached"`
	// Nested is true if the browser's process is another driver's. This one then makes a context of its own in it, with Options.
	Nested  bool                  `json:"nested"`
	Options server.ContextOptions `json:"options"`

	// Fence is a pattern for the "host:port" that may be navigated to. It is empty if all may be.
	Fence    string `json:"fence"`
	ReadOnly bool   `json:"readOnly"`
	// WriteWords make a request that is no GET worth Go's judgement. LinkWords do the same for a GET.
	WriteWords []string     `json:"writeWords"`
	LinkWords  []string     `json:"linkWords"`
	Sockets    SocketPolicy `json:"sockets"`

	DownloadDir string `json:"downloadDir"`
	// Taken are the names of the files that are in that folder already.
	Taken      []string `json:"taken,omitempty"`
	BlockMedia bool     `json:"blockMedia"`
	// LocalNetwork are the origins whose pages may reach private addresses.
	LocalNetwork []string `json:"localNetwork,omitempty"`
	// Storage is the storage state to start with, or null.
	Storage json.RawMessage `json:"storage"`
	// Records is true if replies are to have the exchanges with the sites.
	Records bool `json:"records"`
	// StandIn is set if a recording stands in for the sites. Options then have its proxy.
	StandIn *StandInConfig `json:"standIn,omitempty"`
	// PageScript is the script that runs in every frame, and WorkerScript the one in every worker.
	PageScript   string `json:"pageScript"`
	WorkerScript string `json:"workerScript"`
}

// A SocketPolicy says which frames of a WebSocket a page must ask about before it sends them.
type SocketPolicy struct {
	// Words make a frame worth asking about.
	Words []string `json:"words"`
	// All makes the page ask about every frame that a call sets off.
	All bool `json:"all"`
	// Strict makes it ask about binary frames too, and about those of its own intervals.
	Strict bool `json:"strict,omitempty"`
}
