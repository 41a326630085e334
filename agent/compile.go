package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// Compiled is the recipe of a run, with what its proof came to.
type Compiled struct {
	Recipe *recipe.Recipe
	// Verdict says whether the recipe does what the run did. Reason says why it is not [Proven].
	Verdict Verdict
	Reason  string
	// Warnings say where a replay on another day may not do what its reader expects.
	Warnings []string
	// Usage counts the model calls that went into writing it again.
	Usage planner.Usage
	// Replay is the result that the recipe gave in its proof. It is empty if the recipe could not be tried.
	Replay Result

	seed seed
}

// YAML writes the recipe under comments that say what it reads and changes, and why it is not proven if it is not.
func (c Compiled) YAML() ([]byte, error) {
	notes := c.Recipe.Summary()
	if c.Verdict != Proven {
		notes = append(notes, fmt.Sprintf("When it was saved, it was %s. %s", c.Verdict, c.Reason))
	}
	for _, warning := range c.Warnings {
		notes = append(notes, "Warning: "+warning)
	}
	var comments []byte
	for _, note := range notes {
		comments = fmt.Appendf(comments, "# %s\n", words.OneLine(note))
	}
	text, err := c.Recipe.YAML()
	return append(comments, text...), err
}

// mostRewrites is how often a model may write a recipe again.
const mostRewrites = 2

// Compile makes a recipe of a stored run that passed, and proves it against that run's recording, so that the site is not touched.
//
// Code writes a draft, as [Record] does. If the draft is disproven, or may hold only for today's data, the config's model is shown
// the draft, the pages and the problem, and can write it again. Each version is proven, and the best one is returned.
// A model that fails, or that is not set, leaves the draft as it is.
func Compile(ctx context.Context, config Config, runID string) (Compiled, error) {
	c, err := newCompiler(ctx, config, runID)
	if err != nil {
		return Compiled{}, err
	}
	best, err := c.judgeDraft(ctx)
	if err != nil || config.Planner.Model == nil || !best.canBeCompared() {
		return best.Compiled, err
	}
	return c.improve(ctx, best)
}

// judgeDraft proves the recipe that code has written.
func (c *compiler) judgeDraft(ctx context.Context) (version, error) {
	best, err := c.judge(ctx, c.draft.Recipe)
	if err == nil && best.Verdict != Proven && best.canBeCompared() && len(c.draft.SignIn) > 0 && c.run.Replayed == nil {
		best, err = c.withSignInSteps(ctx, best)
	}
	if err != nil {
		return version{}, err
	}
	best.Warnings = append(best.Warnings, c.draft.Warnings...)
	return best, nil
}

// withSignInSteps returns the draft that signs in by its own steps, if that one is proven. Otherwise it returns the split one.
func (c *compiler) withSignInSteps(ctx context.Context, split version) (version, error) {
	run := c.run
	run.KeepsSignInSteps = true
	draft, err := recorder.Record(run)
	if err != nil {
		return split, err
	}
	plain, err := c.judge(ctx, draft.Recipe)
	if plain.Verdict != Proven {
		return split, err
	}
	c.draft = draft
	c.draft.Warnings = append(c.draft.Warnings, "its sign-in could not be made a sign_in, so a replay must start signed out, and stops if its session ends")
	return plain, nil
}

// improve has the model read the draft and write it again, until a version is right or the model has had its tries.
func (c *compiler) improve(ctx context.Context, best version) (Compiled, error) {
	var usage planner.Usage
	var rejected version // the model's last one, if it was not taken
	var flaw string      // what the model has found wrong with the best one
	// What a recipe that was replayed says is its author's choice.
	needsReader := c.run.Replayed == nil && !recorder.MirrorsGoal(best.Recipe, c.run)
	for range mostRewrites {
		if !needsReader && best.Verdict == Proven && len(best.faults) == 0 {
			break
		}
		written, used, err := planner.Rewrite(ctx, c.config.Planner, c.request(best, rejected))
		usage.Add(used)
		if ctx.Err() != nil {
			return Compiled{}, ctx.Err()
		}
		if err != nil {
			break
		}
		if flaw = strings.TrimSpace(written.Flaw); written.Recipe == "" {
			break
		}
		if rejected, err = c.judgeRewrite(ctx, written.Recipe); err != nil {
			return Compiled{}, err
		}
		if rejected.replaces(best) {
			best, rejected, flaw, needsReader = rejected, version{}, "", false
		}
	}
	if flaw != "" {
		best.Warnings = append(best.Warnings, "the model that read it found a flaw, and gave no version that could be proven: "+flaw)
	}
	best.Usage = usage
	return best.Compiled, nil //nolint:nilerr // a model that fails leaves the draft as it is
}

// A compiler has what it takes to write and to prove the recipe of one run.
type compiler struct {
	config Config
	stored Stored
	run    recorder.Run
	draft  recorder.Draft
}

func newCompiler(ctx context.Context, config Config, runID string) (*compiler, error) {
	store, err := config.openStore(ctx)
	if err != nil {
		return nil, err
	}
	defer store.close() //nolint:errcheck // nothing was written
	stored, err := store.load(ctx, runID)
	if err != nil {
		return nil, err
	}
	if err := stored.checkIsWhole(); err != nil {
		return nil, err
	}
	c := &compiler{config: config, stored: stored.concealed()}
	c.run = c.stored.forRecipe()
	c.run.Pages = conceal.Rewrite(store.pages(ctx, runID), stored.concealer().text)
	c.draft, err = recorder.Record(c.run)
	return c, err
}

// A version is one text of the recipe, with all that is wrong with it.
type version struct {
	Compiled
	text  string
	proof Proof
	// faults say why it holds only for today's data, or needs a model. Most are among its warnings too.
	faults []string
}

// proveAsSaved proves a recipe as it comes back from its file. If the browser fails, the recipe is unproven, and not lost.
func proveAsSaved(made *recipe.Recipe, prove func(*recipe.Recipe) (Proof, error)) (Proof, error) {
	text, err := made.YAML()
	if err != nil {
		return Proof{}, err
	}
	saved, mistake := made.Reread(text)
	if mistake != nil {
		return Proof{Verdict: Disproven, Reason: "It cannot be read: " + mistake.Error()}, nil //nolint:nilerr // that is its verdict
	}
	proof, failure := prove(saved)
	if failure != nil {
		return Proof{Verdict: Unproven, Reason: fmt.Sprintf("It could not be tried: %v.", failure)}, nil
	}
	return proof, nil
}

// judge proves a recipe, and looks for what would keep it from working tomorrow.
func (c *compiler) judge(ctx context.Context, made *recipe.Recipe) (version, error) {
	proof, err := proveAsSaved(made, func(saved *recipe.Recipe) (Proof, error) { return c.stored.prove(ctx, c.config, saved) })
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return version{}, err
	}
	text, _ := made.YAML() // it has just been written
	v := version{Compiled: Compiled{Recipe: made, Verdict: proof.Verdict, Reason: proof.Reason, Replay: proof.Replay}, text: string(text), proof: proof}
	v.seed = seed{run: c.stored, state: c.stored.state}
	v.seed.run.recording = nil // it is large, and a Compiled may be kept for long
	v.faults = recorder.Pins(made, c.run, c.draft.Suspects)
	if v.Verdict == Proven {
		v.seed.state = proof.state
		if unread := recorder.Unread(c.run, v.proof.Replay.Answer+"\n"+string(v.proof.Replay.Data)); len(unread) > 0 {
			v.faults = append(v.faults, fmt.Sprintf("the run's answer had %q from a page, and no step reads that, so a replay does not report it", unread))
		}
		if made.Data == nil && recorder.GivesMore(c.run, v.proof.Replay.Data) {
			v.faults = append(v.faults, "its data is all that it reads, and the run's was only a part of that: say which part under data")
		}
	}
	v.Warnings = slices.Clone(v.faults)
	v.faults = append(v.faults, recorder.Shortfalls(made, c.run)...)
	return v, nil
}

// judgeRewrite reads a model's recipe. A first replay tells what each of its steps does, and the recipe that is held to that is then proven.
func (c *compiler) judgeRewrite(ctx context.Context, text string) (version, error) {
	written, err := recorder.Adopt(text, c.draft.Recipe)
	if err == nil {
		err = recorder.Keep(c.run.Replayed, written)
	}
	if err != nil {
		return version{Compiled: Compiled{Verdict: Disproven, Reason: "It cannot be read: " + err.Error()}, text: text}, nil //nolint:nilerr // the model is told
	}
	first, err := c.stored.prove(ctx, c.config, written)
	if err != nil {
		first.Reason = err.Error()
	}
	if first.Verdict != Proven {
		return version{Compiled: Compiled{Verdict: Disproven, Reason: first.Reason}, text: text, proof: first}, nil
	}
	replay := c.stored.concealer().forRecipe(c.stored.Goal, first.state, c.stored.header.isSecret)
	learnt := recorder.Learn(written, c.run, replay)
	v, err := c.judge(ctx, learnt)
	v.Warnings = append(v.Warnings, recorder.Review(learnt, c.run)...)
	return v, err
}

// canBeCompared is false where there is no recording to prove a model's version against.
func (v version) canBeCompared() bool {
	return v.Verdict != Unproven || v.proof.Replay.Status != ""
}

// replaces takes a model's version only if it is proven. Nothing else shows that it does the job.
// Between equals the model's is taken, since the model has seen a flaw that code cannot see.
func (v version) replaces(other version) bool {
	return v.Verdict == Proven && (other.Verdict != Proven || len(v.faults) <= len(other.faults))
}

func (v version) problem() string {
	return strings.TrimSpace(v.Reason + "\n" + strings.Join(v.faults, "\n"))
}

// request shares the room in a prompt among the pages. The page at which a proof has failed comes last.
func (c *compiler) request(best, rejected version) planner.RewriteRequest {
	const longestPrompt, leastPage = 48_000, 1500 // bytes
	room := longestPrompt
	if c.config.ContextSize > 0 {
		room = min(room, c.config.ContextSize*3/2)
	}
	var history []string
	for _, entry := range c.stored.History {
		history = append(history, entry.String())
	}
	result := c.stored.Answer + "\nIts data: " + string(c.stored.Data)
	request := planner.RewriteRequest{
		Draft: best.text, Problem: best.problem(), Rejected: rejected.text, Rejection: rejected.problem(),
		History: words.Cut(strings.Join(history, "\n"), room/6), Result: words.Cut(result, room/10),
		Tools: slices.Concat(c.config.Browser.BuiltInTools(), c.config.Browser.Tools), Pages: slices.Clone(c.run.Pages),
	}
	request.Tools = slices.DeleteFunc(request.Tools, func(tool executor.Tool) bool { return executor.TraitsOf(tool.Name).Unrecorded })
	request.Today, _ = time.Parse(time.DateOnly, c.stored.state.Memo.Today) // a run with no date is told the machine's
	for _, v := range []version{rejected, best} {
		if v.Verdict != Proven && v.proof.lastPage != "" {
			request.Pages = append(request.Pages, "The page at which the test stopped:\n"+c.stored.concealer().text(v.proof.lastPage))
			break
		}
	}
	request.Pages = shortened(request.Pages, max(leastPage*len(request.Pages), room*3/4-len(best.text)-len(rejected.text)))
	return request
}

// shortened cuts the longest pages until all fit in so many bytes.
func shortened(pages []string, room int) []string {
	share := words.Share(pages, room)
	for i, page := range pages {
		if len(page) > share {
			pages[i] = words.Cut(page, share) + "\n</page>"
		}
	}
	return pages
}
