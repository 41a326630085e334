package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// selfSigned makes a certificate for this machine, and gives the user NAME.pem and NAME.key.
func (u *user) selfSigned(name string) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(u.t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(u.t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(u.t, err)
	u.write(name+".pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})))
	u.write(name+".key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
}

// secureSite serves a page that names the visitor's certificate, and returns its host.
func secureSite(t *testing.T, own tls.Certificate, asks tls.ClientAuthType) string {
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := "stranger"
		if shown := r.TLS.PeerCertificates; len(shown) > 0 {
			name = shown[0].Subject.CommonName
		}
		sitetest.Write(w, "Welcome, "+name)
	}))
	site.TLS, site.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{own}, ClientAuth: asks}, log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	return site.Listener.Addr().String()
}

// see returns all that a snapshot of an address prints.
func (u *user) see(address string, flags ...string) string {
	p := u.start(append([]string{"snapshot", "--url", address}, flags...)...).wait()
	return p.out.String() + p.log.String()
}

func TestOnlyTheCertificatesThatWereGivenAreTrustedAndShown(t *testing.T) {
	u := newUser(t)
	intranet := u.selfSigned("intranet")
	u.selfSigned("ann")
	strict, curious := secureSite(t, intranet, tls.RequireAnyClientCert), secureSite(t, intranet, tls.RequestClientCert)
	impostor := secureSite(t, u.selfSigned("impostor"), tls.NoClientCert)
	asAnn := []string{"--ca-cert", "intranet.pem", "--client-cert", "ann.pem", "--client-key", "ann.key", "--client-cert-host", strict}

	assert.Regexp(t, `not trusted.*ERR_CERT.*--ca-cert FILE.*--ignore-https-errors`, u.see("https://"+impostor))
	assert.Contains(t, u.see("https://"+strict, "--ignore-https-errors"), "--client-cert FILE --client-cert-host "+strict)
	assert.Contains(t, u.see("https://"+strict, "--ca-cert", "intranet.pem"), "--client-cert FILE --client-cert-host "+strict)
	assert.Contains(t, u.see("https://"+strict, asAnn...), "Welcome, ann")
	assert.Contains(t, u.see("https://"+curious, asAnn...), "Welcome, stranger")
	assert.Contains(t, u.see("https://"+impostor, asAnn...), "not trusted", "Playwright by itself would accept it, once there is a client certificate")

	pack := exec.Command("openssl", "pkcs12", "-export", "-in", "ann.pem", "-inkey", "ann.key", "-out", "ann.p12", "-passout", "pass:sesame")
	pack.Dir = u.dir
	require.NoError(t, pack.Run())
	packed := []string{"--ca-cert", "intranet.pem", "--client-cert", "ann.p12", "--client-cert-host", strict}
	assert.Contains(t, u.see("https://"+strict, packed...), "GRAPHRUN_CLIENT_CERT_PASSWORD")
	u.env = append(u.env, "GRAPHRUN_CLIENT_CERT_PASSWORD=sesame")
	u.write("look.yaml", "version: 3\ngoal: Look\nurl: https://"+strict+"\nsteps:\n- check: {text: 'Welcome, ann'}\n")
	u.write("tasks.jsonl", `{"recipe": "look.yaml"}`)
	u.run(0, append([]string{"batch", "tasks.jsonl", "--out", "out.jsonl"}, packed...)...) // its runs have contexts of their own
}

func TestACertificateThatCannotBeUsedIsReportedBeforeABrowserStarts(t *testing.T) {
	u := newUserWithNoBrowser(t)
	u.selfSigned("ann")
	u.selfSigned("bob")
	for flags, message := range map[string]string{
		"--ca-cert ann.key":                               "it has no certificate",
		"--ca-cert none.pem":                              "no such file",
		"--client-cert ann.pem":                           "the hosts that may be shown it",
		"--client-cert ann.pem --client-cert-host a.test": "its own key",
		"--client-cert ann.pem --client-key bob.key --client-cert-host a.test":   "does not match",
		"--client-cert ann.pem --client-key ann.key --client-cert-host *.a.test": "not one site",
		"--allow-local-network *": "not one site",
	} {
		assert.Contains(t, u.see("about:blank", strings.Fields(flags)...), message, flags)
	}
}

func TestAPublicPageReachesTheLocalNetworkOnlyWithThePermission(t *testing.T) {
	u, local := newUser(t), sitetest.New(t, nil)
	local.HandleFunc("/agent", func(w http.ResponseWriter, _ *http.Request) {
		local.Record("reached")
		w.Header().Set("Access-Control-Allow-Origin", "*")
	})
	public := sitetest.New(t, map[string]string{"/": `<script>fetch('` + local.URL + `/agent').then(() => document.write('Welcome'))</script>`})
	u.env = append(u.env, "GRAPHRUN_BROWSER_PATH="+browsertest.Whole(t), "GRAPHRUN_BROWSER_ARG=--ip-address-space-overrides="+strings.TrimPrefix(public.URL, "http://")+"=public")

	assert.Contains(t, u.see(public.URL, "--allow-local-network", "https://other.test"), "add --allow-local-network "+public.URL)
	assert.Empty(t, local.Did())
	assert.Contains(t, u.see(public.URL, "--allow-local-network", public.URL+"/sign-in"), "Welcome")
	assert.Equal(t, []string{"reached"}, local.Did())
}

func TestTheEverydayChromeIsFoundByItsNameOrByItsPort(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": "Welcome"})
	settings := shortTempDir(t)
	u.env = append(u.env, "XDG_CONFIG_HOME="+settings)
	assert.Regexp(t, `cannot attach to chrome.*chrome://inspect/#remote-debugging`, u.see(site.URL, "--cdp", "chrome"))

	profile := filepath.Join(settings, "google-chrome")
	daemon(t, exec.Command(browsertest.Whole(t), "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-port=0", "--user-data-dir="+profile, site.URL+"/ready"))
	require.Eventually(t, func() bool { return site.Hits("/ready") > 0 }, time.Minute, 20*time.Millisecond)
	assert.Contains(t, u.see(site.URL, "--cdp", "chrome"), "Welcome")

	// The port that chrome://inspect opens has nothing but a WebSocket.
	written, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	require.NoError(t, err)
	portAndPath := strings.Fields(string(written))
	port := sitetest.New(t, nil)
	port.Handle("/json/", http.NotFoundHandler())
	port.Handle("/devtools/browser", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.Path = "http", "127.0.0.1:"+portAndPath[0], portAndPath[1]
	}})
	assert.Contains(t, u.see(site.URL, "--cdp", port.URL), "Welcome")
}
