package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/graphrun/graphrun/internal/installed"
)

// userAgent returns what the browser calls itself when it has a window, or "" if
// its version is not known. Many sites refuse the name that it gives with no window.
func userAgent(ctx context.Context, program, cacheDir string) string {
	version := rememberedVersion(ctx, program, cacheDir)
	if version == "" {
		return ""
	}
	system := "X11; Linux x86_64" // Chromium gives these three whatever the processor or the release
	switch runtime.GOOS {
	case "darwin":
		system = "Macintosh; Intel Mac OS X 10_15_7"
	case "windows":
		system = "Windows NT 10.0; Win64; x64"
	}
	return fmt.Sprintf("Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.0.0 Safari/537.36", system, version)
}

// rememberedVersion asks each build of a browser for its version once, since that costs a tenth of a start.
func rememberedVersion(ctx context.Context, program, cacheDir string) string {
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	file := filepath.Join(cacheDir, fmt.Sprintf(".browser-%d-%d", info.ModTime().Unix(), info.Size()))
	if version, _ := os.ReadFile(file); len(version) > 0 {
		return string(version)
	}
	version := installed.BrowserVersion(ctx, program)
	_ = os.WriteFile(file, []byte(version), 0o600) // a cache that cannot be written only costs time
	return version
}
