package httpapi

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/service"
)

func (a *api) addSignIns() {
	route(a, operation(http.MethodPost, "/v1/runs/{id}/sign-in", "keep-sign-in", "Keep a run's sign-in for later runs on its site"),
		func(ctx context.Context, in *ofRun) (*reply[service.SignIn], error) {
			return replyWith(a.service.KeepSignIn(ctx, in.ID))
		})
	route(a, operation(http.MethodGet, "/v1/sign-ins", "list-sign-ins", "List the sites whose sign-in is kept"), a.listSignIns)
	route(a, operation(http.MethodDelete, "/v1/sign-ins/{site}", "forget-sign-in", "Forget a site's sign-in"),
		func(_ context.Context, in *ofSite) (*struct{}, error) { return nil, a.service.ForgetSignIn(in.Site) })
}

type ofSite struct {
	Site string `path:"site"`
}

type signInList struct {
	SignIns []service.SignIn `json:"sign_ins"`
}

func (a *api) listSignIns(context.Context, *struct{}) (*reply[signInList], error) {
	all, err := a.service.SignIns()
	return replyWith(signInList{all}, err)
}
