package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addSignIns() {
	route(a, operation(http.MethodPost, "/v1/runs/{id}/sign-in", "keep-sign-in", "Keep a run's sign-in for later runs on its site"),
		func(ctx context.Context, in *ofRun) (*reply[server.SignIn], error) {
			return replyWith(a.server.KeepSignIn(ctx, in.ID))
		})
	route(a, operation(http.MethodGet, "/v1/sign-ins", "list-sign-ins", "List the sites whose sign-in is kept"), a.listSignIns)
	route(a, operation(http.MethodDelete, "/v1/sign-ins/{site}", "forget-sign-in", "Forget a site's sign-in"),
		func(ctx context.Context, in *ofSite) (*struct{}, error) {
			return nil, a.server.ForgetSignIn(ctx, in.Site)
		})
}

type ofSite struct {
	Site string `path:"site"`
}

type signInList struct {
	SignIns []server.SignIn `json:"sign_ins"`
}

func (a *routes) listSignIns(context.Context, *struct{}) (*reply[signInList], error) {
	all, err := a.server.SignIns()
	return replyWith(signInList{all}, err)
}
