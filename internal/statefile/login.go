package statefile

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Add puts the storage of a login into a file, which is made if need be. It returns what the user should be warned of.
//
// The address is where the login began, or "". What an earlier login at that address brought for the same sites is taken out, so that no
// "remember me" cookie of another account stays behind. Everything else in the file stays, unless the login has set it anew.
// A host's name would not do for that, since two sites on one host, or under one domain, share their cookies.
func Add(ctx context.Context, path, address string, storage []byte) (warnings []string, _ error) {
	login, err := parse(storage)
	if err != nil {
		return nil, err
	}
	err = update(ctx, path, false, func(file *state) { warnings = file.add(pageOf(address), login) })
	return warnings, err
}

// pageOf names a login by its address. It leaves out the user, and has only a digest of the query, since those may be secret.
func pageOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	page := strings.ToLower(parsed.Host) + strings.TrimSuffix(parsed.Path, "/")
	if rest := parsed.RawQuery + parsed.Fragment; rest != "" {
		page += "/?" + digest(rest)
	}
	return page
}

func (s *state) add(page string, login *state) (warnings []string) {
	earlier, brought := s.logins[page], login.keys()
	var kept []key
	delete(s.logins, page)
	for _, k := range earlier {
		// A portal may have led to another site that time.
		isSameSite := slices.ContainsFunc(brought, func(other key) bool { return other.Site == k.Site })
		switch {
		case !isSameSite:
			kept = append(kept, k)
		case len(s.loginsWith(k)) == 0:
			delete(s.items, k)
		}
	}

	for _, k := range brought {
		if k.Kind == leftOut {
			var database struct{ Reason string }
			_ = json.Unmarshal(login.items[k], &database) // the warning is of use with no reason too
			warnings = append(warnings, fmt.Sprintf("the database %q of %s was not saved, since %s; a sign-in that is kept in it needs a profile", k.Name, k.Site, database.Reason))
			continue
		}
		for _, other := range s.loginsWith(k) {
			if k.Kind == cookies && hostOf(other) == k.Site && hostAndPortOf(other) != hostAndPortOf(page) {
				warnings = append(warnings, fmt.Sprintf("%s and %s both set the cookie %q, and a browser has only one of that name for a host; "+
					"if the first is signed out now, give each site a file or a host name of its own", other, page, k.Name))
			}
		}
		s.items[k] = login.items[k]
	}
	if page != "" {
		s.logins[page] = append(kept, brought...)
	}
	return warnings
}

// loginsWith returns the addresses of the logins that brought an item.
func (s *state) loginsWith(k key) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.logins)), func(page string) bool { return !slices.Contains(s.logins[page], k) })
}

func hostAndPortOf(page string) string {
	host, _, _ := strings.Cut(page, "/")
	return host
}

func hostOf(page string) string { return (&url.URL{Host: hostAndPortOf(page)}).Hostname() }
