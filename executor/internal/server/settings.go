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

	ClientCertificates []ClientCertificate `json:"clientCertificates,omitempty"`
}

// A ClientCertificate is Playwright's option for the certificate that one origin is shown.
type ClientCertificate struct {
	Origin     string `json:"origin"`
	CertPath   string `json:"certPath,omitempty"`
	KeyPath    string `json:"keyPath,omitempty"`
	PFXPath    string `json:"pfxPath,omitempty"`
	Passphrase string `json:"passphrase,omitempty"`
}

// Certificates are those that a browser trusts beside the usual ones, in PEM, and those that it shows.
type Certificates struct {
	Trusted []byte
	Client  []ClientCertificate
}

// forContext returns the client certificates of a context.
//
// Chromium cannot be given an authority without changing the user's own store of them. But a context that has any client certificate
// leaves TLS to Node.js, which can. The first one is empty, and the driver has it used for each origin that has none of its own.
func (c Certificates) forContext() []ClientCertificate {
	if c.Trusted == nil && c.Client == nil {
		return nil
	}
	return append([]ClientCertificate{{Origin: "https://graphrun.invalid", Passphrase: "none"}}, c.Client...)
}

// ProxyOptions are Playwright's options for a proxy.
type ProxyOptions struct {
	Server   string `json:"server"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// Context returns the options of a browser context.
func (o Options) Context() (ContextOptions, error) {
	options := ContextOptions{IgnoreHTTPSErrors: o.IgnoreHTTPSErrors, Locale: o.Locale, Timezone: o.Timezone, ClientCertificates: o.Certificates.forContext()}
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

// settings returns the server's configuration, given its folder. CacheDir is where it is installed.
func (o Options) settings(ctx context.Context, cacheDir string) (func(dir string) object, error) {
	var browser object
	var args []string
	launch := object{}
	if o.CDPURL != "" {
		browser = object{"browserName": "chromium", "cdpEndpoint": endpointOf(ctx, o.CDPURL), "cdpTimeout": attachTimeout.Milliseconds()}
	} else {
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
		launch["args"] = slices.Concat([]string{"--graphrun=" + dir}, args, withFeatures(o.Args)) // the browser ignores the first, and the sweep looks for it
		return object{
			"browser": browser, "timeouts": object{"settle": 0, "idle": 0}, "snapshot": object{"mode": "none"},
			"codegen": "none", "webmcp": false, "outputDir": "output",
		}
	}, nil
}
