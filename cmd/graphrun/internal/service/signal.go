package service

import "slices"

// A signal wakes one goroutine. Any number of sends that it has not yet seen count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Watch returns a channel that receives after each change to a run, and after each of its events, until stop is called.
func (s *Service) Watch(id string) (changed <-chan struct{}, stop func()) {
	mine := newSignal()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[id] = append(s.watchers[id], mine)

	return mine, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.watchers[id] = slices.DeleteFunc(s.watchers[id], func(other signal) bool { return other == mine })
		if len(s.watchers[id]) == 0 {
			delete(s.watchers, id)
		}
	}
}

// wakeWatchers needs the lock.
func (s *Service) wakeWatchers(id string) {
	for _, watcher := range s.watchers[id] {
		watcher.send()
	}
}
