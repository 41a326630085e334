package server

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/installed"
)

type object = map[string]any

// ContextOptions are Playwright's options for a browser context.
type ContextOptions struct {
	IgnoreHTTPSErrors bool          `json:"ignoreHTTPSErrors"`
	Locale            string        `json:"locale,omitempty"`
	Timezone          string        `json:"timezoneId,omitempty"`
	Proxy             *ProxyOptions `json:"proxy,omitempty"`
}

// ProxyOptions are Playwright's options for a proxy.
type ProxyOptions struct {
	Server   string `json:"server"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// Context returns the options of a browser context.
func (o Options) Context() (ContextOptions, error) {
	options := ContextOptions{IgnoreHTTPSErrors: o.IgnoreHTTPSErrors, Locale: o.Locale, Timezone: o.Timezone}
	if o.Proxy == "" {
		return options, nil
	}
	if !strings.Contains(o.Proxy, "://") {
		o.Proxy = "http://" + o.Proxy
	}
	proxy, err := url.Parse(o.Proxy)
	if err != nil || proxy.Host == "" {
		return options, errors.New("the proxy must look like http://user:password@host:port or socks5://host:port")
	}
	password, _ := proxy.User.Password()
	options.Proxy = &ProxyOptions{Server: proxy.Scheme + "://" + proxy.Host, Username: proxy.User.Username(), Password: password}
	return options, nil
}

// disabledFeatures repeats the pinned Playwright's list, since the last such flag replaces
// it, and adds the address bar's own pages, which cost each new window two renderers.
const disabledFeatures = "--disable-features=AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades," +
	"HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,AvoidCorsURLLoaderRestartOnRedirect," +
	"TcpPortRandomizationWin,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,msForceBrowserSignIn," +
	"msEdgeUpdateLaunchServicesPreferredVersion,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI"

// settings returns the server's configuration, given its folder. CacheDir is where it is installed.
func (o Options) settings(ctx context.Context, cacheDir string) (func(dir string) object, error) {
	browser, launch := object{"browserName": "chromium", "cdpEndpoint": o.CDPURL}, object{}
	args := []string{disabledFeatures}
	if o.CDPURL == "" {
		program, err := installed.Browser(o.BrowserPath)
		if err != nil {
			return nil, err
		}
		contextOptions, err := o.Context()
		if err != nil {
			return nil, err
		}
		if name := userAgent(ctx, program, cacheDir); name != "" && !o.Headed {
			args = append(args, "--user-agent="+name)
		}
		// Chromium refuses its sandbox to root.
		launch = object{"executablePath": program, "headless": !o.Headed, "chromiumSandbox": os.Geteuid() != 0}
		browser = object{"browserName": "chromium", "isolated": o.ProfileDir == "", "contextOptions": contextOptions, "launchOptions": launch}
	}
	if o.ProfileDir != "" {
		profile, err := filepath.Abs(o.ProfileDir)
		if err := errors.Join(err, os.MkdirAll(profile, 0o700)); err != nil {
			return nil, err
		}
		browser["userDataDir"] = profile
	}
	return func(dir string) object {
		launch["args"] = slices.Concat([]string{"--graphrun=" + dir}, args, o.Args) // the browser ignores the first, and the sweep looks for it
		return object{
			"browser": browser, "timeouts": object{"settle": 0, "idle": 0}, "snapshot": object{"mode": "none"},
			"codegen": "none", "webmcp": false, "outputDir": "output",
		}
	}, nil
}
