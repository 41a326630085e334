package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
)

func problemOf(err error) error {
	refusal, isRefusal := errors.AsType[*runs.Refusal](err)
	if !isRefusal {
		return huma.Error500InternalServerError(err.Error())
	}
	switch refusal.Kind {
	case runs.NotFound:
		return huma.Error404NotFound(refusal.Message)
	case runs.Conflict:
		return huma.Error409Conflict(refusal.Message)
	case runs.Exists, runs.Stale:
		return huma.Error412PreconditionFailed(refusal.Message)
	case runs.Full:
		return huma.ErrorWithHeaders(huma.Error429TooManyRequests(refusal.Message), http.Header{"Retry-After": {"10"}})
	}
	return huma.Error422UnprocessableEntity(refusal.Message)
}

func invalid(format string, args ...any) error {
	return &runs.Refusal{Kind: runs.Invalid, Message: fmt.Sprintf(format, args...)}
}

func writeProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail)) // the client may be gone
}

// withProblems answers with a problem where the mux has no route.
func withProblems(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, pattern := mux.Handler(r)
		if pattern != "" {
			mux.ServeHTTP(w, r)
			return
		}
		allowed := strings.Join(methodsFor(mux, r), ", ")
		if allowed == "" {
			writeProblem(w, http.StatusNotFound, "there is no such route: /openapi.json lists them")
			return
		}
		w.Header().Set("Allow", allowed)
		writeProblem(w, http.StatusMethodNotAllowed, "this route takes "+allowed)
	})
}

func methodsFor(mux *http.ServeMux, r *http.Request) (methods []string) {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		_, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL})
		if pattern != "" {
			methods = append(methods, method)
		}
	}
	return methods
}
