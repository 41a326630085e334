//go:build server

package main

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestInTheServerAFileOfRowsIsDroppedOnARecipeAndNoRowIsSentTwice(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<form method=post action=/guests><input name=name aria-label=Name><button>Add</button></form>`})
	site.HandleFunc("POST /guests", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.FormValue("name"))
		sitetest.Write(w, map[string]string{"Ann": "<p>Added Ann</p>", "Jon": "<p role=alert>Error: the mail could not be sent</p>"}[r.FormValue("name")])
	})
	s := newUser(t).serve()
	s.call(http.StatusCreated, "PUT /v1/recipes/invite", `version: 3
goal: Add the guest {{name}}
url: `+site.URL+`
vars: {name: Kim}
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: '{{name}}'}}
  - {tool: browser_click, target: {role: button, name: Add}}
checks: ['Added {{name}}']
`)
	s.visit("rows.js")

	assert.ElementsMatch(t, []string{"Ann", "Jon"}, site.Did(), "John waits for a yes, since Jon was sent")
}
