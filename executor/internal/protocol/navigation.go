package protocol

// The ops that move between pages and tabs.
var (
	Navigate = declare[NavigateArgs, None](&tabOps, "navigate")
	Back     = declare[None, None](&tabOps, "back")
	Tabs     = declare[TabsArgs, None](&tabOps, "tabs")
	// Reset loads the first tabs anew, and closes the others.
	Reset = declare[ResetArgs, None](&tabOps, "reset")
	// Show puts markup of our own into the tab, such as the results of a search API.
	Show = declare[ShowArgs, None](&tabOps, "show")
	// SignIn has the browser answer one site's requests for basic authentication.
	SignIn = declare[Credentials, None](&tabOps, "signIn")
)

// NavigateArgs are the arguments of [Navigate].
type NavigateArgs struct {
	URL string `json:"url"`
	// Anew loads the document again even if the address differs from the current one only in its fragment.
	Anew bool `json:"anew,omitempty"`
}

// TabsArgs are the arguments of [Tabs].
type TabsArgs struct {
	Action string `json:"action" ts:"'list' | 'new' | 'select' | 'close'"`
	// Index is the tab to select or close. If it is nil, that is the current one.
	Index *int `json:"index,omitempty"`
	// URL is the address that a new tab opens.
	URL string `json:"url,omitempty"`
}

// ResetArgs are the arguments of [Reset].
type ResetArgs struct {
	// URLs has an address for each tab that is to be open, and Current is the index of the one to select.
	URLs    []string `json:"urls"`
	Current int      `json:"current"`
}

// ShowArgs are the arguments of [Show].
type ShowArgs struct {
	HTML string `json:"html"`
}

// Credentials are the arguments of [SignIn].
type Credentials struct {
	Origin   string `json:"origin"`
	Username string `json:"username"`
	Password string `json:"password"`
}
