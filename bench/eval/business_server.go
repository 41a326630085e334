package main

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"
)

//go:embed business
var businessPages embed.FS

const (
	appUser = "dana"
	// appLatency delays each answer of the API, so that pages load as they do over a network.
	appLatency = 200 * time.Millisecond
)

// A businessApp is one page over one kind of record.
type businessApp struct {
	page, kind string
	seed       func(records)
	// refusal says why a change is not allowed, or returns "". A new record has no before, and a deleted record has no after.
	refusal func(before, after record) string
}

// An appServer is a running businessApp.
type appServer struct {
	businessApp
	url, cookie string
	mutex       sync.Mutex
	data        records
}

func (app businessApp) start(ctx context.Context) (*appServer, error) {
	_, here, _, _ := runtime.Caller(0)
	libraries := filepath.Join(filepath.Dir(here), "../../.cache/widgets/node_modules")
	if _, err := os.Stat(libraries); err != nil {
		return nil, fmt.Errorf("the component libraries are missing, so run scripts/apps.sh: %w", err)
	}
	s := &appServer{businessApp: app, cookie: rand.Text(), data: records{}}
	app.seed(s.data)

	mux := http.NewServeMux()
	mux.Handle("GET /lib/", http.StripPrefix("/lib", http.FileServer(http.Dir(libraries))))
	mux.Handle("GET /business/client.js", http.FileServerFS(businessPages))
	mux.HandleFunc("GET /{$}", s.showPage)
	mux.HandleFunc("POST /api/sign-in", s.checkPassword)
	mux.HandleFunc("GET /api/records", s.api(s.list))
	mux.HandleFunc("POST /api/records", s.api(s.create))
	mux.HandleFunc("PATCH /api/records/{id}", s.api(s.modify))
	mux.HandleFunc("DELETE /api/records/{id}", s.api(s.modify))
	server := httptest.NewServer(mux)
	context.AfterFunc(ctx, server.Close)
	s.url = server.URL
	return s, nil
}

func (s *appServer) signIn() (url, user, secret string) { return s.url + "/", appUser, password }

func (s *appServer) records() (records, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.data.clone(), nil
}

// insert adds a record with the ID after the highest.
func (all records) insert(kind string, r record) {
	highest := 1000
	for _, other := range all {
		id, err := strconv.Atoi(other["id"])
		if err == nil {
			highest = max(highest, id)
		}
	}
	r["id"] = strconv.Itoa(highest + 1)
	all.add(kind, r["id"], r)
}

func (s *appServer) isSignedIn(r *http.Request) bool {
	cookie, err := r.Cookie(s.kind)
	return err == nil && cookie.Value == s.cookie
}

func (s *appServer) showPage(w http.ResponseWriter, r *http.Request) {
	page := "sign-in.html"
	if s.isSignedIn(r) {
		page = s.page
	}
	w.Header().Set("Cache-Control", "no-store")
	http.ServeFileFS(w, r, businessPages, "business/"+page)
}

func (s *appServer) checkPassword(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("user") != appUser || r.FormValue("password") != password {
		http.Error(w, "Wrong user name or password.", http.StatusUnauthorized)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: s.kind, Value: s.cookie, Path: "/", HttpOnly: true})
}

// api runs an operation for a signed-in user. It answers with the operation's refusal, or else with all records.
func (s *appServer) api(operation func(*http.Request) (refusal string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(appLatency)
		if !s.isSignedIn(r) {
			http.Error(w, "Please sign in again.", http.StatusUnauthorized)
			return
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		refusal := operation(r)
		if refusal != "" {
			http.Error(w, refusal, http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(s.data.where(nil)); err != nil {
			log.Printf("cannot send the records: %v", err)
		}
	}
}

func (s *appServer) list(*http.Request) string { return "" }

func (s *appServer) create(r *http.Request) string {
	var fresh record
	if err := json.NewDecoder(r.Body).Decode(&fresh); err != nil || fresh == nil {
		return "The form could not be read."
	}
	refusal := s.refusal(nil, fresh)
	if refusal == "" {
		s.data.insert(s.kind, fresh)
	}
	return refusal
}

// modify patches or deletes a record.
func (s *appServer) modify(r *http.Request) string {
	key := s.kind + " " + r.PathValue("id")
	before := s.data[key]
	if before == nil {
		return "This " + s.kind + " no longer exists."
	}
	var after record
	if r.Method == http.MethodPatch {
		after = maps.Clone(before)
		if err := json.NewDecoder(r.Body).Decode(&after); err != nil {
			return "The form could not be read."
		}
	}
	refusal := s.refusal(before, after)
	switch {
	case refusal != "":
		return refusal
	case after == nil:
		delete(s.data, key)
	default:
		s.data[key] = after
	}
	return ""
}
