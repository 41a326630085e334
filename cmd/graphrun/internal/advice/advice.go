// Package advice adds to a failure the way out, on the command line or at the server. The libraries say what failed, and name no flag.
package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/cause"
)

const letThrough = "if that request changes nothing, let it through with --safe 'SUBJECT'"

// waysOut has the advice for each kind of cause. SUBJECT stands for the cause's subject.
var waysOut = map[cause.Kind]string{
	cause.NoGoal:          `pass one, as in --goal "search X, summarise top 2 articles"`,
	cause.RunExists:       "--run-id names a run",
	cause.NoSuchRun:       "`graphrun runs list` shows those that are",
	cause.NoSuchJob:       "`graphrun jobs list` shows those that remember something",
	cause.JobTaken:        "give this one a job of its own with --job NAME, or rename its file",
	cause.ItemInDoubt:     "look at the site, and then say for each such key how it stands: graphrun jobs settle SUBJECT KEY --done, or --again",
	cause.StateDir:        "--state-dir names the folder",
	cause.StoreKey:        "set GRAPHRUN_STORE_KEY as it was",
	cause.MissingSecret:   "set the variable SUBJECT, and pass --secret SUBJECT",
	cause.BadPattern:      "mend --SUBJECT",
	cause.BadStorage:      "make one with `graphrun login`",
	cause.NeedsAnswer:     "give it as --answer TEXT",
	cause.NeedsYesOrNo:    "pass --approve or --reject",
	cause.StepLimit:       "raise --max-steps, or split the goal",
	cause.TokenLimit:      "raise --max-tokens",
	cause.TimeLimit:       "raise --timeout",
	cause.SignedOut:       "sign in again with `graphrun login --url SUBJECT`",
	cause.NobodyToAsk:     "the user can start the server with --safe PATTERN or --approval auto",
	cause.BrowserConflict: "see --allow-domain, --read-only, --mcp-url, --cdp and --profile",

	cause.NoModel:       "--model names one",
	cause.UnnamedModel:  "pass --model with --base-url",
	cause.ModelAddress:  "--base-url gives the address",
	cause.ModelTimeout:  "raise --model-timeout if it is only slow",
	cause.PromptTooLong: "set --context-size to its window",

	cause.NoBrowser:     "--browser-path names the program",
	cause.BrowserFailed: "`graphrun doctor` checks the set-up",
	cause.ProfileInUse:  "or give this run another --profile",
	cause.SearchBlocked: "set --search-url to an engine that lets you in, such as your own SearXNG, or set BRAVE_API_KEY",
	cause.Fenced:        "to allow it, add --allow-domain SUBJECT",
	cause.SecretMisused: "to allow it, add --secret SUBJECT",
	cause.FileNotGiven:  "give a file with --file",
	cause.ReadOnly:      "if that request only reads, exempt it from --read-only with --safe SUBJECT",
	cause.DryRun:        letThrough,
	cause.HeldOnLoad:    letThrough,
	cause.RequestFailed: "if that request does not matter, pass --safe SUBJECT",
	cause.ChangeUnknown: "look at the site before you run it again; if that request does not matter, pass --safe SUBJECT",
	cause.Denied:        "--approval deny stops what is risky, and lets every other change through",

	cause.CannotAttach:      "--cdp takes chrome, msedge, or the address of a debugging port: see docs/browsers.md",
	cause.UntrustedSite:     "trust its certificate or its authority with --ca-cert FILE, or any certificate with --ignore-https-errors",
	cause.ClientCertificate: "give yours with --client-cert FILE --client-cert-host SUBJECT",
	cause.BadCertificate:    "see --ca-cert, --client-cert, --client-key, --client-cert-host and GRAPHRUN_CLIENT_CERT_PASSWORD",
	cause.LocalNetwork:      "if the site needs that, add --allow-local-network SUBJECT",
}

// Text returns a message with the way out of its cause, if that has one.
func Text(message string, c cause.Cause) string { return withWay(message, commandLineWay(c)) }

func commandLineWay(c cause.Cause) string {
	if c.Kind == cause.ItemInDoubt && c.Subject != "" {
		c.Subject = forShell(c.Subject)
	}
	return filled(waysOut[c.Kind], c.Subject)
}

// filled returns a way out with its subject, or "" if it needs one and there is none.
func filled(way, subject string) string {
	if subject == "" && strings.Contains(way, "SUBJECT") {
		return ""
	}
	return strings.ReplaceAll(way, "SUBJECT", subject)
}

func withWay(message, way string) string {
	if way == "" || message == "" || strings.HasSuffix(message, way) {
		return message
	}
	return message + "; " + way
}

// Error returns an error's message with its way out.
func Error(err error) string { return Text(err.Error(), cause.Of(err)) }

// Result returns a result with the way out in its reason, and in each error of its history.
func Result(r agent.Result) agent.Result { return advised(r, Text) }

func advised(r agent.Result, advise func(string, cause.Cause) string) agent.Result {
	r.Reason = advise(r.Reason, r.Cause)
	r.History = slices.Clone(r.History)
	for i := range r.History {
		entry := &r.History[i]
		entry.Error = advise(entry.Error, entry.Cause)
		entry.Calls = slices.Clone(entry.Calls)
		for j := range entry.Calls {
			call := &entry.Calls[j]
			call.Error = advise(call.Error, call.Cause)
		}
	}
	return r
}

// Settle returns the command by which a person says how an item of a job stands.
func Settle(job, key string) string {
	if strings.HasPrefix(job, "-") || strings.HasPrefix(key, "-") {
		return fmt.Sprintf("graphrun jobs settle --done -- %s %s, or with --again", forShell(job), forShell(key))
	}
	return fmt.Sprintf("graphrun jobs settle %s %s --done, or --again", forShell(job), forShell(key))
}

var plainWord = regexp.MustCompile(`^[\w./:@-]+$`)

// forShell quotes a text, which may come from a page, so that a shell takes it as one plain argument.
func forShell(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
