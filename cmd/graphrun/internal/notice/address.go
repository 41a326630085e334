// Package notice tells a person how a run has ended, by mail or chat. The addresses and the sending are shoutrrr's.
package notice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// Timeout is the longest time that one try at sending takes.
const Timeout = 20 * time.Second

// An Address says where a notice goes, as in smtp://user:password@host/?from=…&to=…. Any part of it may be a password
// or a token, so it prints as its service alone, and no error of this package has any more of it.
type Address string

func (a Address) String() string { return a.service() + "://…" }

var schemeOf = regexp.MustCompile(`^([A-Za-z]+)(?:\+[A-Za-z]+)?://`)

// service returns the name of the address's service, or "".
func (a Address) service() string {
	if found := schemeOf.FindStringSubmatch(string(a)); found != nil {
		return strings.ToLower(found[1])
	}
	return ""
}

// services are shoutrrr's, but for the one that only writes to a log.
func services() []string {
	all := slices.DeleteFunc(new(router.ServiceRouter).ListServices(), func(name string) bool { return name == "logger" })
	slices.Sort(all)
	return all
}

// Parse checks each address that is not blank, and returns it once. It sends nothing.
func Parse(written []string) (all []Address, _ error) {
	for i, text := range written {
		address := Address(strings.TrimSpace(text))
		if address == "" || slices.Contains(all, address) {
			continue
		}
		if err := address.check(); err != nil {
			return nil, fmt.Errorf("address %d %w", i+1, err)
		}
		all = append(all, address)
	}
	return all, nil
}

var secondAddress = regexp.MustCompile(`[\s,;][A-Za-z+]+://`)

func (a Address) check() error {
	parsed, err := url.Parse(string(a))
	switch service := a.service(); {
	case service == "http" || service == "https":
		return errors.New("is a plain web address: to post the notice there, write generic+https://… in place of https://…")
	case !slices.Contains(services(), service):
		return fmt.Errorf("names no service: begin it as in smtp://, with one of %s", strings.Join(services(), ", "))
	case secondAddress.MatchString(string(a)): // the first service would be sent the second one's password
		return errors.New("holds several addresses: give each by itself, or in a variable, on a line of its own")
	case err != nil || parsed.Host == "" || parsed.Fragment != "" && service == "smtp":
		return fmt.Errorf("(%s) is no well-formed address: it needs a host, and in a password, write %%40 for @, %%23 for #, %%2F for / and %%25 for %%", a)
	case service == "matrix": // shoutrrr signs in as soon as it reads such an address
		return nil
	}
	if _, err := a.open(); err != nil {
		return fmt.Errorf("(%s) is not one that the service takes: %w", a, a.without(err))
	}
	return nil
}

// SetsMethod reports whether the address makes a request by another method than POST.
func (a Address) SetsMethod() bool {
	method, isSet := a.option("method")
	return a.service() == "generic" && isSet && method != "POST"
}

// option returns a value of the address's query by any of these names. As in shoutrrr, their case does not count.
func (a Address) option(names ...string) (value string, isSet bool) {
	parsed, err := url.Parse(string(a))
	if err != nil {
		return "", false
	}
	var values []string
	for name, given := range parsed.Query() {
		if slices.Contains(names, strings.ToLower(name)) {
			values = append(values, given...)
		}
	}
	return strings.Join(values, ","), values != nil
}

// open does what shoutrrr's router does, which would drop the reason why an address is wrong.
func (a Address) open() (service types.Service, err error) {
	defer func() {
		if recover() != nil { // some services index into the parts of a path that they have not counted
			err = errors.New("a part of it is missing")
		}
	}()
	parsed, err := url.Parse(string(a))
	if err != nil {
		return nil, err
	}
	if service, err = new(router.ServiceRouter).NewService(a.service()); err != nil {
		return nil, err
	}
	if parsed.Scheme != a.service() {
		custom, isCustom := service.(types.CustomURLService)
		if !isCustom {
			return nil, errors.New("this service takes no + in its name")
		}
		if parsed, err = custom.GetConfigURLFromCustom(parsed); err != nil {
			return nil, err
		}
	}
	return service, service.Initialize(parsed, log.New(io.Discard, "", 0))
}

// Send tries once to deliver a notice.
func (a Address) Send(ctx context.Context, n Notice) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	done := make(chan error, 1)
	go func() { // shoutrrr takes no context
		service, err := a.open()
		if err == nil {
			message, options := a.layOut(n)
			err = service.Send(message, &options)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return a.without(err)
	case <-ctx.Done():
		return fmt.Errorf("the service did not answer within %v", Timeout)
	}
}

var (
	anyAddress = regexp.MustCompile(`[A-Za-z+]+://[^\s"]*`)
	word       = regexp.MustCompile(`[\pL\pN_]+`)
)

// without returns an error that has no word of the address. Each service keeps its token in another part, even in
// the host, and builds other addresses of it. So only the service's name and the names of its options may stay.
func (a Address) without(err error) error {
	if err == nil {
		return nil
	}
	_, rest, _ := strings.Cut(string(a), "://")
	rest = optionName.ReplaceAllString(rest, " ")
	unescaped, _ := url.QueryUnescape(rest)
	private := word.FindAllString(strings.ToLower(rest+" "+cmp.Or(unescaped, weburl.Decoded(rest))), -1)
	hide := func(found string) string {
		const longEnough = 6 // to be found within another word, as a token is in Telegram's /bot123456
		lower := strings.ToLower(found)
		if slices.ContainsFunc(private, func(part string) bool {
			return lower == part || len(part) >= longEnough && strings.Contains(lower, part)
		}) {
			return "…"
		}
		return found
	}
	text := word.ReplaceAllStringFunc(anyAddress.ReplaceAllString(err.Error(), "…"), hide)
	return errors.New(words.Cut(words.OneLine(hiddenRun.ReplaceAllString(text, "…")), 400))
}

var (
	optionName = regexp.MustCompile(`[?&][^=&]*=`)
	hiddenRun  = regexp.MustCompile(`…(?:[^\s"]?…)+`)
)
