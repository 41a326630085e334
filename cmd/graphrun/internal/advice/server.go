package advice

import (
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/cause"
)

const letThroughAtServer = "if that request changes nothing, start the server with --safe 'SUBJECT'"

// waysOutAtServer has the advice for those who start runs in the server's console or through its API, and so give a run no flags.
// Any other cause has the advice of the command line.
var waysOutAtServer = map[cause.Kind]string{
	cause.NoGoal:        "give a goal or a recipe",
	cause.JobTaken:      "give this run a job with another name",
	cause.ItemInDoubt:   "look at the site, and then say in the job's memory, under Jobs, whether each such item was done",
	cause.StoreKey:      "start the server with GRAPHRUN_STORE_KEY as it was",
	cause.MissingSecret: "start the server with the variable SUBJECT set, and with --secret SUBJECT",
	cause.BadStorage:    "forget that sign-in under Sign-ins, or start the server with another --storage-state",
	cause.NeedsAnswer:   "answer it in the inbox",
	cause.NeedsYesOrNo:  "approve or refuse it in the inbox",
	cause.StepLimit:     "split the goal, or start the server with a higher --max-steps",
	cause.TokenLimit:    "split the goal, or start the server with a higher --max-tokens",
	cause.TimeLimit:     "start the server with a longer --timeout",
	cause.SignedOut:     "take the run over in the console, and sign in there",

	cause.NoModel:       "start the server with --model NAME",
	cause.UnnamedModel:  "start the server with --model as well as --base-url",
	cause.ModelAddress:  "start the server with the right --base-url",
	cause.ModelTimeout:  "if it is only slow, start the server with a longer --model-timeout",
	cause.PromptTooLong: "start the server with --context-size set to its window",

	cause.NoBrowser:     "start the server with --browser-path PROGRAM",
	cause.BrowserFailed: "`graphrun doctor` on the server's machine checks the set-up",
	cause.SearchBlocked: "start the server with BRAVE_API_KEY, or with the --search-url of an engine that lets you in, such as your own SearXNG",
	cause.Fenced:        "to allow it, start the server with --allow-domain SUBJECT",
	cause.SecretMisused: "to allow it, start the server with --secret SUBJECT",
	cause.FileNotGiven:  "to give it one, start the server with --file FILE",
	cause.ReadOnly:      "if that request only reads, start the server with --safe SUBJECT as well as --read-only",
	cause.DryRun:        letThroughAtServer,
	cause.HeldOnLoad:    letThroughAtServer,
	cause.RequestFailed: "if that request does not matter, start the server with --safe SUBJECT",
	cause.ChangeUnknown: "look at the site before you run it again; if that request does not matter, start the server with --safe SUBJECT",
	cause.Denied:        "the server was started with --approval deny, which stops what is risky",

	cause.UntrustedSite:     "to trust its certificate or its authority, start the server with --ca-cert FILE",
	cause.ClientCertificate: "to give yours, start the server with --client-cert FILE --client-cert-host SUBJECT",
	cause.LocalNetwork:      "if the site needs that, start the server with --allow-local-network SUBJECT",
}

// ServerText is [Text] for the server's users. If a worker has added the command line's way out, that is replaced.
func ServerText(message string, c cause.Cause) string {
	way, differs := waysOutAtServer[c.Kind]
	if !differs {
		return Text(message, c)
	}
	message = strings.TrimSuffix(message, "; "+commandLineWay(c))
	return withWay(message, filled(way, c.Subject))
}

// ServerError is [Error] for the server's users.
func ServerError(err error) string { return ServerText(err.Error(), cause.Of(err)) }

// ServerResult is [Result] for the server's users.
func ServerResult(r agent.Result) agent.Result { return advised(r, ServerText) }
