// Package provider makes a language model from a name such as "openai:gpt-5.5".
//
// The models go through langchaingo where it speaks the service's protocol, and
// add what a long run needs: replies constrained by a schema, retries, and errors
// that say what to do. A key is sent only to the host that it was set for.
package provider

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/cause"
)

// Config names a model and says how to reach it.
type Config struct {
	// Name is PROVIDER:MODEL, or a provider alone for its usual model. The
	// providers are openai, azure, anthropic, gemini, deepseek, openrouter,
	// ollama, and compat for any Chat Completions server. With no name, the
	// first provider whose key Getenv has is taken.
	Name string
	// BaseURL replaces the provider's address. Compat needs it.
	BaseURL string
	// APIKey replaces the key that Getenv has for the provider.
	APIKey string
	// Getenv looks up keys and addresses; pass os.Getenv. By default none is looked up.
	Getenv func(string) string
	// Temperature is sent only if set, since reasoning models refuse one.
	Temperature *float64
	// ReasoningEffort, such as "low" or "high", is sent only if set.
	ReasoningEffort string
	// ResponsesAPI makes OpenAI and Azure use it in place of Chat Completions.
	// They also do when the service says that the model needs it.
	ResponsesAPI bool
	// ContextSize is the model's window in tokens. Ollama is told to allocate
	// it, 16,384 by default.
	ContextSize int
	// Timeout bounds one request, which is then tried again. The default is two
	// minutes. It is ten for ollama and compat, which may run on a slow machine, and
	// ten or more for anthropic and openrouter, by the room that the reply has.
	Timeout time.Duration
	// Logger is warned of each wait, and of each change that a service forces on
	// the requests, such as a schema that it refuses. By default nothing is logged.
	Logger *slog.Logger
}

type service struct {
	name, baseURL, model string
	keys, bases          []string // the variables that hold its key and its address
}

var services = []service{
	{"openai", "https://api.openai.com/v1", "gpt-5.5", []string{"OPENAI_API_KEY"}, []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}},
	{"azure", "", "gpt-5.5", []string{"AZURE_OPENAI_API_KEY"}, []string{"AZURE_OPENAI_ENDPOINT"}},
	{"anthropic", "https://api.anthropic.com/v1", "claude-sonnet-5-5", []string{"ANTHROPIC_API_KEY"}, []string{"ANTHROPIC_BASE_URL"}},
	{"gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-flash-latest", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, []string{"GEMINI_BASE_URL"}},
	{"deepseek", "https://api.deepseek.com", "deepseek-flash", []string{"DEEPSEEK_API_KEY"}, []string{"DEEPSEEK_BASE_URL"}},
	{"openrouter", "https://openrouter.ai/api/v1", "openai/gpt-5.5", []string{"OPENROUTER_API_KEY"}, []string{"OPENROUTER_BASE_URL"}},
	{"ollama", "http://127.0.0.1:11434", "", []string{"OLLAMA_API_KEY"}, []string{"OLLAMA_HOST"}},
	{"compat", "", "", []string{"COMPAT_API_KEY"}, []string{"COMPAT_BASE_URL"}},
}

func (s service) isLocal() bool { return s.name == "ollama" || s.name == "compat" }

// ErrNoModel means that no model was named and no provider's key is set.
var ErrNoModel = cause.NoModel.Wrap(errors.New("no model set: export OPENAI_API_KEY or another provider's key, or name a model (see docs/models.md)"))

// New returns the model that config names. It makes no request.
func New(config Config) (*Model, error) {
	if config.Getenv == nil {
		config.Getenv = func(string) string { return "" }
	}
	provider, name, _ := strings.Cut(strings.TrimSpace(config.Name), ":")
	if provider == "" {
		if provider = config.detect(); provider == "" {
			return nil, ErrNoModel
		}
		if config.BaseURL != "" {
			return nil, cause.UnnamedModel.Wrap(errors.New("an address needs a model's name, such as compat:NAME, so that no key goes to a host that it was not meant for"))
		}
	}
	i := slices.IndexFunc(services, func(s service) bool { return s.name == strings.ToLower(provider) })
	if i < 0 {
		return nil, fmt.Errorf("unknown provider %q: write PROVIDER:MODEL with one of openai, azure, anthropic, gemini, deepseek, openrouter, ollama, compat", provider)
	}
	s := services[i]
	if s.name == "openai" && config.BaseURL == "" && config.openAIKeyIsAzures() {
		s = services[i+1]
	}
	m := &Model{config: config, provider: s.name, name: cmp.Or(name, s.model), learned: new(learned)}
	if s.name == "azure" {
		m.name = cmp.Or(name, config.Getenv("AZURE_OPENAI_DEPLOYMENT"), s.model)
		m.apiVersion = cmp.Or(config.Getenv("AZURE_OPENAI_API_VERSION"), config.Getenv("OPENAI_API_VERSION"))
	}
	if m.name == "" {
		return nil, fmt.Errorf("%s needs a model's name: write %s:NAME", s.name, s.name)
	}
	if err := m.locate(s); err != nil {
		return nil, err
	}
	m.setDefaults(s)
	return m, nil
}

func (c Config) detect() string {
	for _, s := range services {
		if _, key := c.first(s.keys); key != "" && !s.isLocal() {
			return s.name
		}
	}
	return ""
}

// first returns the first of the variables that is set, or the first one's name alone.
func (c Config) first(variables []string) (name, value string) {
	for _, name := range variables {
		if value := strings.TrimSpace(c.Getenv(name)); value != "" {
			return name, value
		}
	}
	return variables[0], ""
}

// openAIKeyIsAzures recognises the habit of keeping Azure's key in OPENAI_API_KEY.
func (c Config) openAIKeyIsAzures() bool {
	_, base := c.first(services[0].bases)
	return c.Getenv("OPENAI_API_TYPE") == "azure" ||
		base != "" && (c.Getenv("OPENAI_API_VERSION") != "" || strings.Contains(base, ".azure.com")) ||
		c.Getenv("OPENAI_API_VERSION") != "" && c.Getenv("AZURE_OPENAI_ENDPOINT") != "" && c.Getenv("AZURE_OPENAI_API_KEY") == ""
}

// locate settles the address and the key together, since each key belongs to an address.
func (m *Model) locate(s service) error {
	c := m.config
	m.keyName, m.key = c.first(s.keys)
	_, base := c.first(s.bases)
	if s.name == "azure" {
		_, shared := c.first(services[0].bases)
		switch {
		case m.key == "" && (shared != "" || c.openAIKeyIsAzures()) && (c.BaseURL == "" || shared == "" || sameHost(c.BaseURL, shared)):
			m.keyName, m.key = c.first(services[0].keys)
			base = cmp.Or(shared, base)
		case base == "" && c.openAIKeyIsAzures():
			base = shared
		}
	}
	if s.name == "openai" && c.APIKey == "" && c.BaseURL != "" && c.openAIKeyIsAzures() && !sameHost(c.BaseURL, base) {
		return cause.UnnamedModel.Wrap(errors.New("OPENAI_API_KEY is set up for Azure, so it is not sent to another address: name the model azure:DEPLOYMENT, or compat:NAME with COMPAT_API_KEY"))
	}
	if c.APIKey != "" {
		m.keyName, m.key = "the API key", c.APIKey
	}
	base = strings.TrimRight(cmp.Or(c.BaseURL, base, s.baseURL), "/")
	if s.name == "ollama" && !strings.Contains(base, "://") { // as OLLAMA_HOST is usually written
		if base = "http://" + base; strings.Count(base, ":") == 1 {
			base += ":11434"
		}
	}
	switch u, err := url.Parse(base); {
	case base == "":
		return cause.ModelAddress.Wrap(fmt.Errorf("%s needs an address: give one, or set %s", s.name, s.bases[0]))
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return fmt.Errorf("the model's address %q must look like https://host/v1", base)
	case m.key == "" && !s.isLocal():
		return fmt.Errorf("%s needs a key: set %s", s.name, m.keyName)
	}
	m.baseURL = strings.TrimSuffix(base, "/chat/completions")
	return nil
}

func (m *Model) setDefaults(s service) {
	if s.name == "ollama" {
		m.config.ContextSize = cmp.Or(m.config.ContextSize, 16384)
	}
	m.config.Logger = cmp.Or(m.config.Logger, slog.New(slog.DiscardHandler))
	m.learned.responses.Store(m.config.ResponsesAPI && m.isOpenAI())
}

func sameHost(a, b string) bool {
	x, errX := url.Parse(a)
	y, errY := url.Parse(b)
	return errX == nil && errY == nil && x.Host == y.Host
}
