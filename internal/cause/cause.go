// Package cause says why something failed, as a value that code can decide on and that survives JSON.
//
// A message is for a reader, and may be reworded. A front end looks at the cause
// to add the way out in its own terms, such as the name of a flag.
package cause

import "errors"

// A Kind is a class of failures that have the same way out.
type Kind string

// The kinds of a run's settings.
const (
	NoGoal          Kind = "no_goal"
	RunExists       Kind = "run_exists"
	NoSuchRun       Kind = "no_such_run"
	StateDir        Kind = "state_dir"
	StoreKey        Kind = "store_key"
	MissingSecret   Kind = "missing_secret" // the subject is its name
	BadPattern      Kind = "bad_pattern"    // the subject is "risky" or "safe"
	BadStorage      Kind = "bad_storage"
	NeedsAnswer     Kind = "needs_answer"
	NeedsYesOrNo    Kind = "needs_yes_or_no"
	StepLimit       Kind = "step_limit"
	TokenLimit      Kind = "token_limit"
	TimeLimit       Kind = "time_limit"
	SignedOut       Kind = "signed_out" // the subject is the address of the sign-in page
	Interrupted     Kind = "interrupted"
	Steered         Kind = "steered"
	ItemsFailed     Kind = "items_failed"
	NoSuchJob       Kind = "no_such_job"
	JobTaken        Kind = "job_taken"
	ItemInDoubt     Kind = "item_in_doubt" // the subject is the job
	NeedsKey        Kind = "needs_key"     // a model would have done an item's work outside the loop that has its key
	NobodyToAsk     Kind = "nobody_to_ask"
	BrowserConflict Kind = "browser_conflict"
)

// The kinds of a model.
const (
	NoModel       Kind = "no_model"
	UnnamedModel  Kind = "unnamed_model" // an address was given with no model
	ModelAddress  Kind = "model_address"
	ModelTimeout  Kind = "model_timeout"
	PromptTooLong Kind = "prompt_too_long"
)

// The kinds of a browser, and of a call in it.
const (
	NoBrowser     Kind = "no_browser"
	BrowserFailed Kind = "browser_failed"
	ProfileInUse  Kind = "profile_in_use"
	SearchBlocked Kind = "search_blocked"
	Fenced        Kind = "fenced" // the subject is the host
	FileNotGiven  Kind = "file_not_given"
	SecretMisused Kind = "secret_misused"
	ReadOnly      Kind = "read_only"      // the subject is the request's path
	RequestFailed Kind = "request_failed" // the subject is the request's path
	Denied        Kind = "denied"         // the approval mode deny refused a risky call
	ChangeUnknown Kind = "change_unknown" // the subject is the request's path
	PageObjected  Kind = "page_objected"
	// StepIneffective means that a recipe's step did not do what it did when it was recorded.
	StepIneffective Kind = "step_ineffective"
	// DryRun means that a dry run held a change. Where that keeps the run from trying its work, the subject is the pattern that would let the change through.
	DryRun Kind = "held"
	// HeldOnLoad means that a step of a dry run failed on a page whose own request had been held. The subject is the pattern that would let it through.
	HeldOnLoad Kind = "held_on_load"
	// BadCondition means that a when could not be evaluated.
	BadCondition   Kind = "bad_condition"
	PersonRefused  Kind = "person_refused"
	WaitsForPerson Kind = "waits_for_person"
	// Refused means that the policy or a custom node of a Go program said no.
	Refused Kind = "refused"
)

// The kinds of a browser's connections.
const (
	CannotAttach      Kind = "cannot_attach"
	UntrustedSite     Kind = "untrusted_site"
	ClientCertificate Kind = "client_certificate" // the subject is the host that asks for one
	BadCertificate    Kind = "bad_certificate"    // a file that was given cannot be used
	LocalNetwork      Kind = "local_network"      // the subject is the origin of the page
)

// A Cause is a kind of failure, and the thing that it is about. The zero value is an unknown cause.
type Cause struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject,omitempty"`
}

// IsRefusal reports whether a guard or a person said no, so that nobody should look for another way.
func (c Cause) IsRefusal() bool {
	switch c.Kind {
	case Denied, PersonRefused, Refused, SecretMisused, ReadOnly, DryRun:
		return true
	}
	return false
}

// Wrap returns err with this cause. Its message stays as it is.
func (c Cause) Wrap(err error) error {
	if err == nil || c.Kind == "" {
		return err
	}
	return &caused{err, c}
}

// Wrap returns err with a cause of this kind.
func (k Kind) Wrap(err error) error { return Cause{Kind: k}.Wrap(err) }

// About returns the cause of this kind that has a subject.
func (k Kind) About(subject string) Cause { return Cause{k, subject} }

// Of returns the outermost cause in err, or the zero value.
func Of(err error) Cause {
	if found, ok := errors.AsType[*caused](err); ok {
		return found.cause
	}
	return Cause{}
}

type caused struct {
	error
	cause Cause
}

func (c *caused) Unwrap() error { return c.error }
