package protocol

// The ops of a recording, and of a replay against one.
var (
	// EndRecording has the reply tell of the exchanges that have not ended, too.
	EndRecording = declare[None, None](&tabOps, "endRecording")
	// SkipAhead puts the pages' clocks forward, and runs the timers that become due.
	SkipAhead = declare[SkipAheadArgs, None](&tabOps, "skipAhead")
)

// SkipAheadArgs are the arguments of [SkipAhead].
type SkipAheadArgs struct {
	Milliseconds int64 `json:"ms"`
}

// A StandInConfig is what a driver must know of a recording that stands in for the sites.
type StandInConfig struct {
	// Behind is how far the recording's clock is behind the real one, in milliseconds.
	Behind int64 `json:"behind"`
}
