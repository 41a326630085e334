package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/recipe"
)

// addRecipeTools offers the tools by which a client turns its steps, or a program of its own, into a recipe.
func (s *Server) addRecipeTools() {
	s.add("browser_save_recipe", "Save the steps made so far in this browser as a recipe, which replays with no model. It is first proven "+
		"against a recording of those steps, without touching the site. Read the warnings in the reply. For loops and conditions, edit the "+
		"yaml of the reply and save it under the same name. A new name takes only the steps since the last recipe.",
		`{"type":"object","properties":{"name":{"type":"string","description":"such as close-stale; its file is NAME.yaml in the folder of recipes"},
		"goal":{"type":"string","description":"the job in a sentence, with {{name}} for each of vars; not needed with yaml or run_id"},
		"vars":{"type":"object","properties":{},"additionalProperties":{"type":"string"},"description":"the values that the steps used and that a replay may change, by name"},
		"yaml":{"type":"string","description":"a recipe of your own, to prove and save in place of the steps"},
		"run_id":{"type":"string","description":"a run that passed, to take in place of this browser's steps"}},"required":["name"]}`,
		changesOurOwn, s.inBrowser(s.saveRecipe))
	s.add("browser_check_recipe", "List the mistakes of a recipe by their lines, or say what it reads and changes. Nothing is run or saved. "+
		"Without yaml, it checks the saved recipe and returns its text.",
		`{"type":"object","properties":{"name":{"type":"string"},"yaml":{"type":"string"}},"required":["name"]}`, readsOnly, s.checkRecipe)
}

// pathOf returns the file of a name, which is within the folder of recipes.
func (s *Server) pathOf(name string) (string, error) {
	if s.config.RecipeDir == "" {
		return "", errNoFolder
	}
	return library.Library(s.config.RecipeDir).PathFor(name)
}

// checkText reads a client's text as the recipe of a name.
func (s *Server) checkText(name, text string) (*recipe.Recipe, error) {
	path, err := s.pathOf(name)
	if err != nil {
		return nil, err
	}
	r, err := library.Library(s.config.RecipeDir).Check(filepath.Base(path), []byte(text), s.config.Agent.Browser.BuiltInTools())
	if err != nil {
		return nil, fmt.Errorf("the recipe has mistakes:\n%w", err)
	}
	return r, nil
}

func (s *Server) checkRecipe(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	name, text, shown := request.GetString("name", ""), request.GetString("yaml", ""), ""
	if text == "" {
		path, err := s.pathOf(name)
		if err != nil {
			return nil, err
		}
		saved, err := textfile.ReadUpTo(path, 1)
		if errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%w %q; there are: %s", library.ErrNoSuchRecipe, name, listRecipes(s.config.RecipeDir))
		} else if err != nil {
			return nil, err
		}
		text, shown = string(saved), "\n\n"+string(saved)
	}
	r, err := s.checkText(name, text)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, shown)
	}
	return mcp.NewToolResultText("It has no mistakes.\n" + strings.Join(r.Summary(), "\n") + shown), nil
}

// A saving is the reply to browser_save_recipe.
type saving struct {
	Verdict agent.Verdict `json:"verdict"`
	Reason  string        `json:"reason,omitempty"`
	// Path is the file that was written. Saved is false if that is only a draft, which cannot be run by its name.
	Path     string   `json:"path"`
	Saved    bool     `json:"saved"`
	Warnings []string `json:"warnings"`
	// Secrets are those that a replay needs.
	Secrets []string `json:"secrets,omitempty"`
	// Answer and Data are what the recipe gave in its proof. Page is where a proof that did not pass has stopped.
	Answer string `json:"answer,omitempty"`
	Data   string `json:"data,omitempty"`
	Page   string `json:"page,omitempty"`
	YAML   string `json:"yaml"`
}

func (s *Server) saveRecipe(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	path, err := s.pathOf(request.GetString("name", ""))
	if err != nil {
		return nil, err
	}
	name := recipe.NameOf(path)
	compiled, err := s.compile(ctx, name, request)
	if err == nil && compiled.Verdict != agent.Proven {
		err = library.CheckNoPassword(compiled.Recipe)
	}
	if err != nil {
		return nil, err
	}
	text, err := compiled.YAML()
	if err != nil {
		return nil, err
	}
	reply := savingOf(compiled, string(text))
	// Only a proof shows that a recipe is fit to replace a file, which a schedule may be running.
	_, missing := os.Stat(path)
	reply.Path, reply.Saved = path, compiled.Verdict == agent.Proven || compiled.Verdict == agent.Unproven && missing != nil
	if !reply.Saved {
		reply.Path += library.Draft
	} else if err := compiled.Seed(ctx, s.config.Agent, name); err != nil {
		return nil, fmt.Errorf("nothing was saved, since the recipe's job could not be told what has been done: %w", err)
	}
	if err := errors.Join(os.MkdirAll(s.config.RecipeDir, 0o700), textfile.Write(reply.Path, text)); err != nil {
		return nil, err
	}
	if reply.Saved { // their descriptions list the recipes
		s.addTaskTools()
		s.addBackgroundTools()
	}
	result := mcp.NewToolResultStructured(reply, reply.String())
	result.IsError = !reply.Saved
	return result, nil
}

// compile proves the recipe that a request asks for: that of the steps or of a run, or the client's own.
func (s *Server) compile(ctx context.Context, name string, request mcp.CallToolRequest) (agent.Compiled, error) {
	var args struct {
		Goal, YAML string
		Vars       map[string]string
		RunID      string `json:"run_id"`
	}
	err := request.BindArguments(&args)
	goal := agent.Goal{Text: args.Goal, Vars: args.Vars}
	if err == nil && args.YAML != "" {
		goal.Recipe, err = s.checkText(name, args.YAML)
	}
	switch {
	case err != nil:
		return agent.Compiled{}, err
	case args.RunID != "" && goal.Recipe != nil:
		return agent.CompileWritten(ctx, s.config.Agent, args.RunID, goal.Recipe)
	case args.RunID != "":
		return agent.Compile(ctx, s.config.Agent, args.RunID)
	case goal.Recipe == nil && strings.TrimSpace(goal.Text) == "":
		return agent.Compiled{}, errors.New("give a goal, which says in a sentence what the steps are for")
	}
	return s.steps.session.Compile(ctx, name, goal)
}

func savingOf(c agent.Compiled, text string) saving {
	const longest = 2000 // bytes
	reply := saving{
		Verdict: c.Verdict, Reason: c.Reason, Warnings: append([]string{}, c.Warnings...), Secrets: c.Recipe.Secrets, YAML: text,
	}
	if c.Replay.Page != nil {
		reply.Page = c.Replay.Page.String() + "\n" + c.Replay.Page.Text
	} else {
		reply.Answer = words.Cut(c.Replay.Answer, longest)
	}
	if data := string(c.Replay.Data); data != "{}" {
		reply.Data = words.Cut(data, longest)
	}
	if c.Verdict == agent.Unproven && c.Recipe.Remembers() {
		reply.Warnings = append(reply.Warnings, "its job knows nothing of the steps that were made by hand, so its first run does every item")
	}
	return reply
}

// String is the reply for a client that shows its model only text.
func (s saving) String() string {
	lines := []string{strings.TrimSpace(fmt.Sprintf("The recipe is %s. %s", s.Verdict, s.Reason)), "It was saved as " + s.Path + "."}
	if !s.Saved {
		lines[1] = "It was kept only as " + s.Path + ", and replaces no recipe. Mend it, and save it again."
	}
	for _, warning := range s.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	for _, name := range s.Secrets {
		lines = append(lines, fmt.Sprintf("A replay needs the secret %s.", name))
	}
	for _, part := range [][2]string{{"Its answer in the proof", s.Answer}, {"Its data in the proof", s.Data}, {"The page at which the proof stopped", s.Page}} {
		if part[1] != "" {
			lines = append(lines, part[0]+": "+part[1])
		}
	}
	return strings.Join(lines, "\n") + "\n\n" + s.YAML
}
