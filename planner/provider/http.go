package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
)

const longestReply = 32 << 20

// post sends a JSON request, and returns the body of a reply that is no error.
func (x exchange) post(ctx context.Context, address string, body any) ([]byte, error) {
	bounded, cancel := context.WithTimeout(ctx, x.timeout())
	defer cancel()
	request, err := http.NewRequestWithContext(bounded, http.MethodPost, address, bytes.NewReader(shape.Encode(body)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	switch {
	case x.provider == "anthropic":
		request.Header.Set("X-Api-Key", x.key)
		request.Header.Set("Anthropic-Version", "2023-06-01")
	case x.provider == "azure":
		request.Header.Set("Api-Key", x.key)
	case x.key != "":
		request.Header.Set("Authorization", "Bearer "+x.key)
	}
	response, err := (&http.Client{CheckRedirect: stayOnHost}).Do(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(io.LimitReader(response.Body, longestReply))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bounded.Err() != nil:
		return nil, &Error{text: fmt.Sprintf("%s did not answer within %v", x.Model, x.timeout()), cause: cause.ModelTimeout, passing: true}
	case err != nil:
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, &Error{text: fmt.Sprintf("cannot reach %s at %s (%v): check the address, and that the server runs", x.Model, request.URL.Host, err), cause: cause.ModelAddress, passing: true}
	}
	said := readReport(data)
	if response.StatusCode == http.StatusOK && said.message == "" {
		return data, nil
	}
	status := response.StatusCode
	if status == http.StatusOK { // a gateway passes on its upstream's failure
		status = cmp.Or(said.status, http.StatusBadGateway)
	}
	said.message = cmp.Or(said.message, string(data))
	return nil, x.refusal(status, said, response.Header)
}

func stayOnHost(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > 3 {
		return http.ErrUseLastResponse
	}
	return nil
}

// A relay is the HTTP client that langchaingo is given. It completes the request
// that langchaingo wrote, and keeps the reply and the error, which langchaingo would blur.
type relay struct {
	exchange exchange
	address  string
	complete func(body map[string]any)
	reply    []byte
	err      error
}

func (r *relay) Do(request *http.Request) (*http.Response, error) {
	var body map[string]any
	if r.err = json.NewDecoder(request.Body).Decode(&body); r.err != nil {
		return nil, r.err
	}
	delete(body, "temperature") // written as 0 when it is unset
	if t := r.exchange.config.Temperature; t != nil {
		body["temperature"] = *t
	}
	r.complete(body)
	if r.reply, r.err = r.exchange.post(request.Context(), r.address, body); r.err != nil {
		return nil, r.err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(r.reply))}, nil
}
