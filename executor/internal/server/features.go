package server

import (
	"slices"
	"strings"
)

// Chromium reads only the last --disable-features, and the last --enable-features. Ours come after
// Playwright's, so they repeat the pinned Playwright's lists. A test compares them with what it passes.
var (
	disabledByPlaywright = []string{
		"AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
		"LensOverlay", "MediaRouter", "PaintHolding", "ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect",
		"TcpPortRandomizationWin", "OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch",
		"msForceBrowserSignIn", "msEdgeUpdateLaunchServicesPreferredVersion",
	}
	enabledByPlaywright = []string{"CDPScreenshotNewSurface", "SkipListAccountsWithoutGaiaCookies"}

	// The address bar's own pages cost each new window two renderers.
	disabledByUs = []string{"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"}
)

// withFeatures returns the user's arguments with one list of disabled features and one of enabled ones.
// The user's own lists add to the defaults, and win where they contradict them.
func withFeatures(args []string) (merged []string) {
	var disabled, enabled []string
	for _, arg := range args {
		flag, list, _ := strings.Cut(arg, "=")
		features := strings.FieldsFunc(list, func(char rune) bool { return char == ',' || char == ' ' })
		switch flag {
		case "--disable-features":
			disabled = append(disabled, features...)
		case "--enable-features":
			enabled = append(enabled, features...)
		default:
			merged = append(merged, arg)
		}
	}
	return append(merged,
		"--disable-features="+joinFeatures(slices.Concat(disabledByPlaywright, disabledByUs), disabled, enabled),
		"--enable-features="+joinFeatures(enabledByPlaywright, enabled, disabled))
}

func joinFeatures(defaults, added, opposed []string) string {
	isReplaced := func(name string) bool {
		return slices.ContainsFunc(slices.Concat(added, opposed), func(given string) bool {
			return given == name || strings.HasPrefix(given, name+":") || strings.HasPrefix(given, name+"<") // it may have parameters
		})
	}
	return strings.Join(append(slices.DeleteFunc(slices.Clone(defaults), isReplaced), added...), ",")
}
