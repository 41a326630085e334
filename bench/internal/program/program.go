// Package program builds graphrun for the benchmarks that run it as a user does.
package program

import (
	"os/exec"
	"path/filepath"

	"github.com/graphrun/graphrun/bench/internal/must"
)

// SaveName is a recipe that fills in and posts a form of one field.
const SaveName = `version: 1
goal: Save {{name}}
vars: {name: Ann}
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: '{{name}}'}}
  - {tool: browser_click, target: {role: button, name: Save}}
checks: ['Saved {{name}}']`

// Build puts graphrun into a folder, and returns its path. It must be called from bench/.
func Build(dir string) string {
	path := filepath.Join(dir, "graphrun")
	must.Do(exec.Command("go", "build", "-C", "..", "-o", path, "./cmd/graphrun").Run())
	return path
}
