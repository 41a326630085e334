package library

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file has the checks on a recipe that a client sends, before it is written into the folder.

// CheckName refuses a name that is more than that of one file.
func CheckName(name string) error {
	if runid.Validate(name) != nil || !filepath.IsLocal(name) {
		return errors.New("a recipe's name may hold only letters, digits, dots, dashes and underscores, up to 100, and begins with no dot or dash")
	}
	return nil
}

// PathFor returns the file that the recipe of a name has, or is to have. Neither that nor its [Draft] is outside the folder.
func (l Library) PathFor(name string) (string, error) {
	path, err := l.Path(name)
	if errors.Is(err, ErrNoSuchRecipe) {
		stem := strings.TrimSuffix(strings.TrimSuffix(name, ".yaml"), ".yml")
		path, err = filepath.Join(string(l), stem+".yaml"), CheckName(stem)
	}
	if err != nil {
		return "", err
	}
	// The file may also exist in another case of letters, where the system takes that for the same.
	for _, file := range []string{path, path + Draft} {
		if _, missing := os.Lstat(file); missing == nil {
			err = errors.Join(err, l.checkWithin(filepath.Base(file)))
		}
	}
	return path, err
}

// Check is [Library.Parse] for a text that has just been written. It also finds slips, and steps with other tools than these.
func (l Library) Check(file string, text []byte, tools []executor.Tool) (*recipe.Recipe, error) {
	r, err := recipe.Reader{ReadFile: l.readFile, FindsSlips: true}.Parse(file, text)
	if err != nil {
		return nil, err
	}
	return r, CheckTools(r, text, tools)
}

// CheckNoPassword refuses a recipe that has a password in its address, or types a text of its own into a field which is called a password.
// It is for a recipe that has not been proven, since only a page can show what kind a field really is.
func CheckNoPassword(r *recipe.Recipe) error {
	for _, part := range append(r.SignIns(), r) {
		isLiteral := func(text string) bool {
			return template.Without(template.Fill(text, part.Vars, template.Verbatim)) != ""
		}
		_, user := weburl.CutUser(part.URL)
		if _, password, _ := strings.Cut(user, ":"); isLiteral(password) {
			return errors.New("nothing was saved, since the recipe has a password in its url: write {{PASSWORD}} there, and add `secrets: [PASSWORD]`")
		}
		for _, step := range part.AllSteps() {
			field, _ := step.Args["target"].(string)
			if step.Target != nil {
				field = step.Target.Name
			}
			typed, _ := step.Args["text"].(string)
			if isLiteral(typed) && conceal.IsPasswordName(strings.TrimRight(field, `"*: `)) {
				return fmt.Errorf("nothing was saved, since the recipe has the password for %s in it: type {{PASSWORD}} there, and add `secrets: [PASSWORD]`", field)
			}
		}
	}
	return nil
}

// CheckTools refuses a step whose tool is not among these. The parser lets it pass, since an embedder may have tools of its own.
func CheckTools(r *recipe.Recipe, text []byte, tools []executor.Tool) error {
	known := []string{"", "ask_user"}
	for _, tool := range tools {
		known = append(known, tool.Name)
	}
	steps := r.StepsWithUsed()
	for _, signIn := range r.SignIns() {
		steps = append(steps, signIn.StepsWithUsed()...)
	}
	for _, step := range steps {
		if slices.Contains(known, step.Tool) {
			continue
		}
		before := regexp.MustCompile(`(?i)tool\W+`+regexp.QuoteMeta(step.Tool)).Split(string(text), 2)[0]
		return fmt.Errorf("line %d: the server has no tool %q; it has %s", strings.Count(before, "\n")+1, step.Tool, strings.Join(known[1:], ", "))
	}
	return nil
}
