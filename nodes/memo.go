package nodes

import (
	"encoding/json"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
)

// Memo is what the standard nodes remember between steps. Its form is not public.
type Memo struct{ memo }

// The keys in JSON are those of earlier formats, which is why some differ from their fields' names.
type memo struct {
	// Format is written as the version of this form, so that an older state is known when it is read.
	Format storedFormat `json:"format"`

	// Program has the frames and the running loops. Each frame has its own approvals, proof and changes.
	Program program.Memory `json:"program,omitzero"`
	// Interruption says whether a person has stepped in since the last plan was made.
	Interruption program.Interruption `json:"interruption,omitempty"`
	// IsDryRun says that the run is made in a browser that holds every change.
	IsDryRun bool `json:"dry_run,omitempty"`
	// Today is the value of today in expressions. It is fixed when a goal begins, so it stays the same after midnight.
	Today string `json:"today,omitempty"`

	// Stage says how far the first task has come. Elements has the words for each ref in the plan.
	Stage    stage             `json:"stage,omitempty"`
	Elements map[string]string `json:"elements,omitempty"`
	// Answers are what a person has told custom nodes.
	Answers []keptAnswer `json:"node_answers,omitempty"`

	// Notes are the model's own. They are shown with every request for a plan, until it replaces them.
	Notes string `json:"notes,omitempty"`
	// Halvings counts how often the prompt was halved because it was too long for the model.
	Halvings int `json:"shrink,omitempty"`
	// ViewDigest stands for the page that the last plan was made on.
	ViewDigest string `json:"fingerprint,omitempty"`
	// RecentPlans has a digest of each recent plan with its page. Repeats counts the plans in a row that were among them.
	RecentPlans []string `json:"marks,omitempty"`
	Repeats     int      `json:"repeats,omitempty"`

	// FinishIsEarly says that the finish was written together with tasks, before the model had seen what came of them.
	FinishIsEarly bool `json:"foreseen,omitempty"`
	// Rejections counts the finishes that went back to the model. Rejected and RejectedFor say why the last one did.
	Rejections  int    `json:"rejections,omitempty"`
	Rejected    string `json:"rejected,omitempty"`
	RejectedFor Cause  `json:"rejected_for,omitzero"`
	// Sources are the pages that were read through links, which an answer may cite.
	Sources []string `json:"sources,omitempty"`
	// Seen has the addresses that the run has met and that no other part of the state holds.
	// SearchResults has those that a search engine has listed, which the data may have, but an answer may not cite unread.
	Seen          ledger.Addresses `json:"seen,omitempty"`
	SearchResults ledger.Addresses `json:"search_results,omitempty"`
	// BadGuesses are the addresses that a plan has asked for and that did not open. The browser has been there, but no page is.
	BadGuesses ledger.Addresses `json:"bad_guesses,omitempty"`
	// SearchBlocked says why the last web search failed. It is empty if that search worked.
	SearchBlocked string `json:"blocked,omitempty"`
	// WrittenAnswer is the answer before its expressions were filled in, and PageQuotes are the
	// evidence that the last page shows and no retrieval holds. Both are kept for saving a recipe.
	WrittenAnswer string   `json:"written_answer,omitempty"`
	PageQuotes    []string `json:"page_quotes,omitempty"`
	// WrittenData is the finish's data before its expressions were filled in, if it had any.
	WrittenData json.RawMessage `json:"written_data,omitempty"`

	// Address is the last URL of the run that a new browser can open without doing anything twice.
	Address string `json:"address,omitempty"`
	// SignInPage is the address of the last page that asked to sign in.
	// WantedPage is the page that the run was opening when it was sent there, if that is known.
	SignInPage string `json:"sign_in_page,omitempty"`
	WantedPage string `json:"wanted_page,omitempty"`
	// BasicAuthURL is the start address, if it has a user for basic authentication.
	BasicAuthURL string `json:"sign_in,omitempty"`
	// SignedOut says that the last look at a page found the saved sign-in expired.
	SignedOut bool `json:"signed_out,omitempty"`
	// SignIns is what the run knows of the sign-ins that it makes by itself.
	SignIns signInMemo `json:"sign_ins,omitzero"`
	// AskedForm is the form of the question that the run parked on. A new browser has to fill it in again.
	AskedForm []executor.Field `json:"asked,omitempty"`
	// AnswerKey is set only when a run of format 1 is converted. It is the key that the run's question has today.
	AnswerKey string `json:"answer_key,omitempty"`
	// Retrying says that the run has failed and is being resumed, so the last thing that it sent counts as not done.
	// It is not set for a run that only reached its limit of steps or tokens.
	Retrying bool `json:"retrying,omitempty"`
	// Secrets says where the run's secrets belong, and which passwords it has typed.
	Secrets executor.SecretMemory `json:"secrets,omitzero"`
}

// takeCall takes over the parts of a memo that a call can change.
func (m *Memo) takeCall(after Memo) {
	m.Program, m.Address, m.SearchBlocked, m.Secrets = after.Program, after.Address, after.SearchBlocked, after.Secrets
	m.BadGuesses = after.BadGuesses
}
