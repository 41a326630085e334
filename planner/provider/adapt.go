package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/planner/internal/reuse"
)

// A format says how a reply is constrained.
type format int

// The formats, from the best to the worst.
const (
	formatSchema format = iota
	formatJSON
	formatNone
)

// learned is what a service's refusals have taught about it.
type learned struct {
	formats      sync.Map // from the text of a schema that was refused to the format that works for it
	responses    atomic.Bool
	noThinking   atomic.Bool
	cannotThink  atomic.Bool // the model takes no setting for its thinking
	noCacheMarks atomic.Bool
	replyCap     atomic.Int64 // the bound on a reply's tokens, once the first has been too low
	affordable   atomic.Int64 // the tokens of a reply, or 0 if the balance is no limit
}

// leastReply is the fewest tokens in which a plan is worth asking for.
const leastReply = 1000

// adapt sends a request, and sends it again in any form that the service turns out to need.
func (m *Model) adapt(ctx context.Context, messages []llms.MessageContent, replyCap int) (*llms.ContentResponse, error) {
	x := exchange{Model: m, format: m.firstFormat(), wantedCap: replyCap, lasting: reuse.Start(ctx)}
	var formatRefusal *Error
	for {
		x.responses, x.noThinking = m.learned.responses.Load(), m.learned.noThinking.Load()
		x.cannotThink, x.noCacheMarks = m.learned.cannotThink.Load(), m.learned.noCacheMarks.Load()
		x.affordable = int(m.learned.affordable.Load())
		response, err := x.generate(ctx, messages)
		// Only a success shows that the schema was at fault.
		if err == nil && formatRefusal != nil {
			m.rememberFormat(x.format, formatRefusal)
		}
		failure, refused := errors.AsType[*Error](err)
		if !refused || failure.passing {
			return response, err
		}
		if x.learnFrom(failure) {
			continue
		}
		plainer, worthTrying := x.plainerFormat(failure)
		if !worthTrying {
			return nil, err
		}
		if formatRefusal == nil {
			formatRefusal = failure
		}
		x.format = plainer
	}
}

func (m *Model) firstFormat() format {
	remembered, found := m.learned.formats.Load(string(m.schema))
	switch {
	case m.schema == nil:
		return formatNone
	case found:
		return remembered.(format)
	case m.provider == "deepseek": // it takes no schema
		return formatJSON
	}
	return formatSchema
}

func (m *Model) rememberFormat(works format, refusal *Error) {
	if _, known := m.learned.formats.Swap(string(m.schema), works); !known {
		m.config.Logger.Warn(fmt.Sprintf("the service refused the schema of the %s, so that reply is asked for without it and checked afterwards: %v", m.schemaName, refusal))
	}
}

// plainerFormat returns the format to try after a refusal. Gemini refuses a
// schema without naming it, so any 400 is worth one try with no format at all.
func (x exchange) plainerFormat(failure *Error) (_ format, worthTrying bool) {
	switch {
	case x.format == formatNone, failure.complaint == badKey:
		return formatNone, false
	case failure.complaint == badFormat && x.provider != "anthropic": // which has no JSON mode
		return x.format + 1, true
	}
	return formatNone, failure.Status == http.StatusBadRequest
}

// learnFrom notes what a refusal asks for, and reports whether the next request will differ.
func (x exchange) learnFrom(failure *Error) bool {
	// Each reply lowers the balance, so a margin spares the next refusal.
	affordable := failure.affordable * 9 / 10
	switch {
	case failure.complaint == needsResponsesAPI && x.isOpenAI() && !x.responses:
		x.learned.responses.Store(true)
	case failure.complaint == thoughtTooLong && !x.noThinking:
		x.learned.noThinking.Store(true)
		x.config.Logger.Warn(fmt.Sprintf("%v, so it is asked not to think", failure))
	case failure.complaint == badThinking && x.provider == "ollama" && !x.cannotThink:
		x.learned.cannotThink.Store(true)
		x.config.Logger.Warn(fmt.Sprintf("the reasoning effort is left out, since %v", failure))
	case failure.complaint == badCacheMark && x.cacheMark() != nil:
		x.learned.noCacheMarks.Store(true)
	case x.provider == "openrouter" && affordable >= leastReply && affordable < x.replyCap():
		x.learned.affordable.Store(int64(affordable))
		x.config.Logger.Warn(fmt.Sprintf("the account's credit is low, so replies of %s are limited to %d tokens", x.Model, affordable))
	default:
		return false
	}
	return true
}
