package executor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/graphrun/graphrun/executor/internal/inmemory"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/redact"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/patterns"
)

// ErrLost means that the browser or its server died or hung. The [Browser] is of no further use.
var ErrLost = server.ErrLost

// A Browser is one isolated browser session. It is not safe for concurrent use.
type Browser struct {
	config Config
	zone   *time.Location
	// allowed matches the hosts within the fence. It is nil if there is no fence.
	allowed *regexp.Regexp

	// id names our driver in the server, which others may use too.
	id       string
	server   *server.Server
	inMemory *inmemory.Browser // takes the place of the server, if it is set
	redactor *redact.Redactor
	// status is how the browser stood at the driver's last reply.
	status protocol.Status
	// opened is the address that was last navigated to, and justOpened is true until a call acts on that page.
	opened     string
	justOpened bool
	// pressedOn is the page on which the last press found its element. It is nil if that press had none.
	pressedOn *tree.Snapshot
	// lists has the patterns that have been learnt, by [readListArgs.key].
	lists map[string]learntList

	localNetwork localNetwork // which sites may reach private addresses

	snapshots snapshots      // the page's elements, and whether they are still current
	refs      refs           // what the refs of the last view stand for
	items     itemRows       // where a loop's items were seen
	observer  observer       // what the page has sent and shown
	holds     holds          // the requests that wait for a gate
	sites     secretSites    // where a secret may go
	viewer    viewer         // which part of the page a view shows
	downloads downloads      // the files that have arrived
	stored    storedState    // the cookies and the storage
	recording recordingState // what the sites answered, for the proof of a recipe
}

// Open starts a browser with one blank tab. The context bounds only the start.
func Open(ctx context.Context, config Config) (*Browser, error) {
	isReadOnly := config.ReadOnly // as the user gave it
	config, err := config.completed()
	if err != nil {
		return nil, err
	}
	b := &Browser{config: config, id: rand.Text(), redactor: config.Secrets.redactor()}
	b.holds.readOnly = config.ReadOnly
	if config.DryRun {
		b.holds.dry = &dryRun{isReadOnly: isReadOnly}
	}
	b.UseSecretMemory(&SecretMemory{})
	b.observer.requests = newRequestLog(b.id)
	if b.zone, err = zoneNamed(config.Timezone); err != nil {
		return nil, err
	}
	if b.holds.writable, err = patterns.Compile("safe", config.Writable); err != nil {
		return nil, err
	}
	if len(config.AllowDomains) > 0 {
		if b.allowed, err = hostPattern(config.AllowDomains...); err != nil {
			return nil, err
		}
	}
	options, err := config.serverOptions()
	if err != nil {
		return nil, err
	}
	if b.localNetwork.allowed, err = config.localNetworkOrigins(); err != nil {
		return nil, err
	}
	if config.InMemory != nil {
		if err := b.openInMemory(); err != nil {
			return nil, err
		}
		return b, nil
	}
	switch {
	case config.Within != nil && config.Within.inMemory != nil:
		err = errors.New("a browser within one that is in memory needs InMemory too")
	case config.Within != nil:
		b.server = config.Within.server
	case config.MCPURL != "":
		b.server, err = server.Connect(ctx, config.MCPURL)
	default:
		b.server, err = server.Start(ctx, options)
	}
	if errors.Is(err, server.ErrNotAttached) {
		err = cause.CannotAttach.Wrap(fmt.Errorf("%w; in Chrome 144 or later, turn on chrome://inspect/#remote-debugging, and allow the connection when it asks", err))
	}
	if err != nil {
		return nil, err
	}
	if err = b.startRecording(ctx); err == nil {
		err = b.installDriver(ctx, options)
	}
	if err != nil {
		b.closeProxy()
		if config.Within == nil {
			_ = b.server.Close()
		}
		return nil, err
	}
	return b, nil
}

func (c Config) serverOptions() (server.Options, error) {
	certificates, err := c.certificates()
	return server.Options{
		BrowserPath: c.BrowserPath, CacheDir: c.CacheDir, CDPURL: c.CDPURL, ProfileDir: c.ProfileDir, Headed: c.Headed, Args: c.Args,
		Proxy: c.Proxy, IgnoreHTTPSErrors: c.IgnoreHTTPSErrors, Locale: c.Locale, Timezone: c.Timezone, Logger: c.Logger, Certificates: certificates,
	}, err
}

// Close ends the session. Of a browser that it did not start, it closes only our own tabs.
func (b *Browser) Close() error {
	if b.inMemory != nil {
		b.inMemory.Close()
		return nil
	}
	c := b.config
	b.endRecording()
	defer b.closeProxy()
	// The pages of a read-only browser are closed while its guard still stands, since they may send something as they go.
	if c.MCPURL != "" || c.CDPURL != "" || c.Within != nil || c.ReadOnly {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if _, err := protocol.Close.Run(ctx, b.send, protocol.None{}); c.Within != nil {
			return err
		}
	}
	return b.server.Close()
}

// Secrets returns the browser's secrets without their values.
func (b *Browser) Secrets() Secrets {
	var names Secrets
	for _, s := range b.config.Secrets {
		if _, isListed := names.named(s.Name); !isListed {
			names = append(names, Secret{Name: s.Name, Host: s.Host})
		}
	}
	return names
}
