package traffic_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/traffic"
)

// request reads "METHOD address body". A path is on the page's own site.
func request(text string) traffic.Request {
	parts := append(strings.SplitN(text, " ", 3), "")
	r := traffic.Request{Via: traffic.Script, Method: parts[0], URL: parts[1], Body: parts[2], Page: "https://app.test/publish/home", Status: 200}
	if strings.HasPrefix(r.URL, "/") {
		r.URL = "https://app.test" + r.URL
	}
	if r.Method == "WS" {
		r.Via, r.Status = traffic.Socket, 0
	}
	return r
}

var given = traffic.Words{Typed: []string{"Ann Smith", "erase"}, Secret: []string{"hunter22"}, Row: []string{"Bob"}}

func TestARequestIsKnownByItsOperationAndItsRecord(t *testing.T) {
	for text, want := range map[string][2]string{
		`POST /t/3/close`:                    {"POST /t/{id}/close", "3"},
		`POST /api/v2/users/bob/lock`:        {"POST /api/v2/users/{id}/lock", "bob"},
		`POST /users name=Ann+Smith&csrf=77`: {"POST /users", "Ann Smith"},
		`POST /users/8 _method=delete`:       {"DELETE /users/{id}", "8"},
		`POST /lock {"user":"Bob"}`:          {"POST /lock", "user=Bob"},
		`POST /login p=hunter22`:             {"POST /login", ""},
		`GET /users?delete=7&token=a1b2`:     {"GET /users", "delete=7"},
		`POST https://api.other.test/notes`:  {"POST api.other.test/notes", ""},

		`POST /ajax.php action=delete-post&post_id=9`:                                      {"POST /ajax.php delete-post", "post_id=9"},
		`POST /rpc {"jsonrpc":"2.0","id":41,"method":"users.lock","params":{"id":7}}`:      {"POST /rpc users.lock", "id=7"},
		`POST /gql {"query":"mutation { safe: deleteUser(id: 7) { id } }"}`:                {"POST /gql deleteUser", "id=7"},
		`POST /gql {"query":"mutation M($id: ID) { star(id: $id) }","variables":{"id":5}}`: {"POST /gql star", "id=5"},
		`POST /gql {"query":"mutation { ...F } fragment F on Mutation { ban ...F }"}`:      {"POST /gql ban", ""},
		`WS wss://app.test/ws 4217["notes.save",{"noteId":2}]`:                             {"WS /ws notes.save", "noteId=2"},
	} {
		o := traffic.Describe(request(text), given)
		assert.Equal(t, want, [2]string{o.Pattern, o.Target}, text)
	}
}

func TestASearchIsToldFromASaveThatResemblesOne(t *testing.T) {
	for text, want := range map[string]bool{
		`POST /lib/ajax.php call=qsearch&q=Ann`:     true,
		`POST /api/autocomplete {"term":"Ann"}`:     true,
		`POST /ajax.php action=live_search&s=erase`: true,

		`POST /lib/ajax.php call=lock&q=Ann`:             false,
		`POST /lib/ajax.php call=qsearch&do=save&q=Ann`:  false,
		`POST /lib/ajax.php call=savesearch&q=Ann`:       false,
		`POST /lib/ajax.php q=Ann`:                       false,
		`POST /research q=Ann`:                           false,
		`POST /search q=Ann&save=1`:                      false,
		`POST /save/search q=Ann`:                        false,
		`POST /views/7/search q=Ann`:                     false,
		`POST /suggestions text=Ann+Smith`:               false,
		`POST /newsletter/subscribe q=Ann`:               false,
		`PUT /search q=Ann`:                              false,
		`POST /ajax.php call=draft&mode=search&q=Ann`:    false,
		`POST /ajax.php call=qsearch&q=Ann&_method=PUT`:  false,
		`POST /ajax.php call=qsearch&q=Ann&_destroy=yes`: false,
	} {
		o := traffic.Describe(request(text), given)
		assert.Equal(t, want, o.Searches, text)
		if want {
			assert.Equal(t, traffic.Lookup, o.Kind, text)
		}
	}
}

func TestOnlyWhatAsksTheSiteToDoSomethingIsAChange(t *testing.T) {
	for want, texts := range map[traffic.Kind][]string{
		traffic.Write: {
			`POST /notes`, `PUT https://api.app.test/notes/1`, `POST https://other.test/notes {"name":"Ann Smith"}`, `POST /mail/7/read`, `POST /metrics name=Ann+Smith`,
			`GET /users/delete/7`, `GET /users?delete=7`, `GET /users/7/delete-user`, `GET /p.php?action=delete-post`, `GET /orders/7/cancel`,
			`POST /gql [{"query":"{ me }"},{"query":"mutation { rename }"}]`, `POST /gql {"query":"query A { a } mutation B { b }","operationName":"B"}`,
			`WS wss://app.test/ws {"method":"users.delete"}`, `WS wss://app.test/ws {"type":"save"}`, `WS wss://app.test/ws {"text":"Ann Smith"}`, `WS wss://app.test/ws save:7`, `WS wss://app.test/ws 42["vote",{"id":7}]`,
			`WS wss://app.test/ws {"id":"1","type":"subscribe","payload":{"query":"mutation { star }"}}`,
			`WS wss://app.test/ws {"command":"message","data":"{\"action\":\"archive\"}"}`,
		},
		traffic.Read: {
			`GET /orders`, `POST https://ads.test/e`, `GET https://cdn.test/remove/7`, `GET /search?q=delete`, `GET /search/erase`, `GET /help/delete-account`, `GET /blog/how-to-delete-a-user`, `GET /send/fees/europe`,
			`GET /publish/issues/3`, `GET /list?order=name&send_mail=0`, `GET /checkout/cancel`, `GET /js/delete.js`,
			`POST /gql {"query":"{ deleteLog { id } }"}`, `POST /gql {"query":"query A { a } mutation B { b }","operationName":"A"}`,
		},
		traffic.Lookup: {`POST /doku.php do[preview]=1`, `POST /users/search q=erase`, `POST /rpc {"method":"users.list"}`, `POST /search {"query":"Ann Smith"}`},
		traffic.Unrelated: {
			`POST https://analytics.test/e`, `POST https://stats.test/g/collect q=Ann+Smith`, `POST /api/telemetry`,
			`WS wss://app.test/ws ping`, `WS wss://app.test/ws 42["join",{"id":7}]`, `WS wss://app.test/ws {"type":"hello","id":1}`, `WS wss://app.test/ws {"type":"subscribe","id":1}`, `WS wss://app.test/ws {"method":"search","q":"Ann Smith"}`,
		},
	} {
		for _, text := range texts {
			assert.Equal(t, want, traffic.Describe(request(text), given).Kind, text)
		}
	}
	signedIn := request(`POST https://other.test/notes`)
	signedIn.Credentials = true
	assert.Equal(t, traffic.Write, traffic.Describe(signedIn, given).Kind)
}

func TestAVerbIsRiskyInAPathOrANameAndNeverInAValue(t *testing.T) {
	for text, want := range map[string]string{
		`POST /users/8/delete`: "delete", `POST /orders/7/cancel`: "cancel", `POST /ajax action=delete-post`: "delete",
		`POST /gql {"query":"mutation { deleteUser }"}`: "delete", `WS wss://app.test/ws {"method":"users.delete"}`: "delete",
		`POST /teams/1 team[members][0][_destroy]=1`: "delete", `POST /media fn[delete]=1`: "delete", `POST /batch {"requests":[{"method":"DELETE"}]}`: "delete",
		`POST /teams/1 team[members][0][_destroy]=0`: "", `POST /roles/1 can_delete=1`: "",
		`POST /users/8`: "", `POST /tickets/3/close`: "", `POST /notes {"text":"delete it"}`: "", `POST /tasks task=erase`: "",
		`POST /gql {"query":"mutation { addNote(text: \"delete\") }"}`: "", `POST /notes {"note":{"action":"delete"}}`: "",
	} {
		assert.Equal(t, want, traffic.Describe(request(text), given).Verb, text)
	}
}

func TestASecondTryHasTheSameValuesWhateverItsTokens(t *testing.T) {
	describe := func(text string) traffic.Operation { return traffic.Describe(request(text), given) }
	first := describe(`POST /users/3 name=Ann&csrf=a&at=1798600000000`)
	assert.Equal(t, first.Values, describe(`POST /users/3 name=Ann&csrf=b&at=1798600000999`).Values)

	mended := describe(`POST /users/3 name=Anna&csrf=a`)
	assert.Equal(t, first.Form, mended.Form)
	assert.NotEqual(t, first.Values, mended.Values)
	assert.NotEqual(t, first.Form, describe(`POST /users/4 name=Ann&csrf=a`).Form)
}

func TestAnErrorInsideA200IsReadByTheRulesOfItsProtocol(t *testing.T) {
	const mutation, call, rest = `POST /gql {"query":"mutation { save }"}`, `POST /rpc {"id":1,"method":"save"}`, `POST /notes`
	const frame, socketMutation = `WS wss://app.test/ws {"id":1,"type":"save"}`, `WS wss://app.test/ws {"payload":{"query":"mutation { save }"}}`
	for want, tests := range map[traffic.Ending][][2]string{
		traffic.Refused: {
			{mutation, `{"data":null,"errors":[{"message":"No"}]}`}, {mutation, `{"data":{"save":null},"errors":[{}, 1]}`},
			{mutation, `{"data":{"save":{"userErrors":[{"message":"Taken"}]}}}`}, {mutation, `[{"errors":["No"]}]`},
			{call, `{"id":1,"error":{"code":-1}}`}, {rest, `{"ok":false}`}, {rest, `{"code":500,"msg":"No"}`}, {rest, `{"errcode":40001}`}, {rest, `{"id":3,"success":false}`}, {rest, `{"status":"error"}`}, {rest, `{"errors":{"name":["taken"]}}`},
			{frame, `{"id":1,"error":"No"}`}, {frame, `{"type":"error"}`}, {frame, `431[{"ok":false}]`}, {frame, `["1","2","t","phx_reply",{"status":"error"}]`},
			{socketMutation, `{"type":"next","payload":{"errors":["No"]}}`}, {socketMutation, `{"type":"error","payload":[]}`},
		},
		traffic.Accepted: {
			{mutation, `{"data":{"save":{"userErrors":[]}}}`}, {mutation, `{"data":{"save":{"avatar":null}},"errors":["No avatar"]}`},
			{call, `{"id":1,"result":true,"error":null}`}, {rest, ``}, {rest, `Error`}, {rest, `{"errors":[],"error":false}`}, {rest, `{"error":0}`}, {rest, `{"code":200,"errcode":0}`}, {rest, `{"id":3,"code":"404"}`},
			{rest, `{"id":3,"status":"failed","error":"timeout"}`}, {rest, `[{"name":"build","status":"failed"},{"name":"lint"}]`}, {frame, `{"id":1,"ok":true}`},
		},
	} {
		for _, test := range tests {
			r := request(test[0])
			r.Answer = test[1]
			ending, _ := traffic.Judge(r)
			assert.Equal(t, want, ending, test)
		}
	}
}

func TestOnlyTheSitesOwnAnswerSettlesARequest(t *testing.T) {
	const form = `<form><input name=u><input type="password"><button>Sign in</button></form>`
	for want, requests := range map[traffic.Ending][]traffic.Request{
		traffic.Unknown: {{Open: true}, {Failure: "net::ERR_CONNECTION_RESET"}, {Status: 502}, {Status: 504}},
		traffic.Refused: {
			{Status: 422}, {Status: 503},
			{Status: 302, Landing: "https://app.test/login?next=/notes"}, {Status: 302, Landing: "https://app.test/users/sign_in"},
			{Status: 302, Landing: "https://app.test/doku.php?do=login"}, {Status: 302, Landing: "https://id.test/oauth/authorize?client=1"},
			{Status: 302, Landing: "https://app.test/connexion?return_to=x", Answer: form}, {Status: 200, Answer: "<title>Log in</title>" + form}, {Status: 200, Answer: form},
		},
		traffic.Accepted: {
			{Status: 204}, {Status: 302, Landing: "https://app.test/admin/auth/user/"}, {Status: 302, Landing: "https://app.test/reports/logins"},
			{Status: 302, Landing: "https://app.test/cart", Answer: "<h1>Cart</h1>" + form},
			{Status: 302, URL: "https://app.test/logout", Landing: "https://app.test/login"}, {Status: 302, URL: "https://app.test/register", Landing: "https://app.test/login"},
		},
	} {
		for _, r := range requests {
			ending, _ := traffic.Judge(r)
			assert.Equal(t, want, ending, "%+v", r)
		}
	}
}
