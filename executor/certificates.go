package executor

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A ClientCertificate is the certificate by which a user is known to a site. Its zero value is none.
type ClientCertificate struct {
	// File is in PEM or PKCS #12. KeyFile has the key in PEM, if File does not.
	File, KeyFile string
	// Password opens a PKCS #12 file, or a key that is encrypted.
	Password string
	// Hosts are the only ones that are shown the certificate, each as a host or host:port.
	Hosts []string
}

// certificates returns what the server needs to know of certificates. It reads the files, so that a mistake is reported before a browser starts.
func (c Config) certificates() (all server.Certificates, err error) {
	if c.CACertificates != "" {
		if all.Trusted, err = textfile.ReadUpTo(c.CACertificates, 1); err != nil || !x509.NewCertPool().AppendCertsFromPEM(all.Trusted) {
			why := cmp.Or(err, errors.New("it has no certificate"))
			return all, cause.BadCertificate.Wrap(fmt.Errorf("cannot trust %s, which must be in PEM (%w)", c.CACertificates, why))
		}
	}
	all.Client, err = c.ClientCertificate.options()
	return all, cause.BadCertificate.Wrap(err)
}

func (c ClientCertificate) options() (all []server.ClientCertificate, err error) {
	switch {
	case c.File+c.KeyFile == "" && len(c.Hosts) == 0:
		return nil, nil
	case c.File == "" || len(c.Hosts) == 0:
		return nil, errors.New("a client certificate needs its file, and the hosts that may be shown it")
	}
	one, err := c.read()
	if err != nil {
		return nil, fmt.Errorf("cannot use the client certificate %s: %w", c.File, err)
	}
	for _, host := range c.Hosts {
		if one.Origin, err = originOf(host); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

func (c ClientCertificate) read() (server.ClientCertificate, error) {
	options := server.ClientCertificate{Passphrase: c.Password}
	keyFile := cmp.Or(c.KeyFile, c.File)
	certificate, certificateErr := textfile.Bytes(c.File, 1)
	key, keyErr := textfile.Bytes(keyFile, 1)
	certificatePath, certificatePathErr := filepath.Abs(c.File)
	keyPath, keyPathErr := filepath.Abs(keyFile)
	if err := cmp.Or(certificateErr, keyErr, certificatePathErr, keyPathErr); err != nil {
		return options, err
	}
	if isPEM := bytes.Contains(certificate, []byte("-----BEGIN ")); !isPEM && c.KeyFile == "" {
		options.PFXPath = certificatePath
		return options, nil
	}
	options.CertPath, options.KeyPath = certificatePath, keyPath
	if bytes.Contains(key, []byte("ENCRYPTED")) {
		return options, nil // only the server can open it
	}
	byteOrderMark := []byte("\ufeff")
	if _, err := tls.X509KeyPair(bytes.TrimPrefix(certificate, byteOrderMark), bytes.TrimPrefix(key, byteOrderMark)); err != nil {
		return options, fmt.Errorf("it needs a certificate and its own key (%w)", err)
	}
	return options, nil
}

// originOf returns the origin of a site that is written as an address, or as a host, which is then reached by HTTPS.
func originOf(site string) (string, error) {
	address := site
	if !strings.Contains(site, "://") {
		address = "https://" + site
	}
	parsed, err := url.Parse(address)
	if err != nil || !weburl.IsWeb(parsed) || strings.Contains(parsed.Host, "*") {
		return "", fmt.Errorf("%q is not one site: write it as example.com or https://example.com:8443", site)
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host), nil
}

// withCause returns the failure of an op as an error, with its cause if it is about a certificate.
func withCause(failure *protocol.Failure) error {
	switch failure.Kind {
	case protocol.UntrustedSite:
		return cause.UntrustedSite.Wrap(fmt.Errorf("the site's certificate is not trusted: %w", failure))
	case protocol.NeedsCertificate:
		return cause.ClientCertificate.About(failure.Host).Wrap(fmt.Errorf("the site asks for a client certificate, and was shown none that it accepts: %w", failure))
	}
	return failure
}
