package runs

import (
	"sync"

	"github.com/graphrun/graphrun/agent"
)

// Commands are what people currently want of a run that a worker has.
type Commands struct {
	Pause    bool     `json:"pause,omitempty"`
	Steering []string `json:"steering,omitempty"` // Steering has all that was ever said, in order.
}

// A Mailbox carries a run's latest [Commands] to its worker. Its zero value is ready for use.
type Mailbox struct {
	mu      sync.Mutex
	latest  Commands
	deliver func(Commands)
}

// Put replaces the commands, and delivers them before it returns.
func (m *Mailbox) Put(commands Commands) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latest = commands
	if m.deliver != nil {
		m.deliver(commands)
	}
}

// Follow calls deliver with the latest commands, now and after each Put. That function must not block.
func (m *Mailbox) Follow(deliver func(Commands)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.deliver = deliver
	deliver(m.latest)
}

// obey returns the function that passes commands on to a run, which has had that many steering messages already.
func obey(control *agent.Control, steeringSent int) func(Commands) {
	return func(commands Commands) {
		if commands.Pause {
			control.Pause()
		}
		for ; steeringSent < len(commands.Steering); steeringSent++ {
			control.Steer(commands.Steering[steeringSent])
		}
		if !commands.Pause {
			control.Unpause()
		}
	}
}
