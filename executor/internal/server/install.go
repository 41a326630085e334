package server

import (
	"context"
	"embed"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/internal/installed"
)

// Version is the release of @playwright/mcp that package.json pins. Argument
// names and reply formats change between releases.
const Version = "0.0.86"

//go:embed package.json package-lock.json
var manifest embed.FS

var npmVariables = regexp.MustCompile(`(?i)^(npm_|NODE_OPTIONS=|TE?MP(DIR)?=)|` + browserVariables.String())

// install returns the path of the server's script, fetching it on first use.
func install(ctx context.Context, cacheDir string, logger *slog.Logger) (string, error) {
	if cacheDir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no folder to keep Playwright MCP in: %w; set HOME or XDG_CACHE_HOME", err)
		}
		cacheDir = filepath.Join(userCache, "graphrun")
	}
	dir, err := filepath.Abs(filepath.Join(cacheDir, "playwright-mcp-"+Version))
	if err != nil {
		return "", err
	}
	script := filepath.Join(dir, "node_modules", "@playwright", "mcp", "cli.js")
	if exists(script) {
		return script, nil
	}
	logger.Info("installing Playwright MCP, once", "version", Version, "into", dir)
	if err := fetch(ctx, dir, script); err != nil {
		return "", fmt.Errorf("install Playwright MCP %s into %s: %w", Version, dir, err)
	}
	logger.Info("installed Playwright MCP")
	return script, nil
}

// fetch installs beside dir and renames, so that no run sees half an installation.
func fetch(ctx context.Context, dir, script string) error {
	npm, err := installed.NPM()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := os.CopyFS(staging, manifest); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--fetch-retries=1")
	cmd.Dir, cmd.Env = staging, inherit(npmVariables)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("npm failed (%w); the first run needs to reach the npm registry:\n%s", err, strings.TrimSpace(string(output)))
	}
	if exists(dir) && !exists(script) {
		_ = os.RemoveAll(dir) // damaged; if it stays, the rename says so
	}
	if err := os.Rename(staging, dir); err != nil && !exists(script) { // another run may have been faster
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
