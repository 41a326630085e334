package sight

// An Element is what a page had around an element when a call aimed at it. From this a recorder
// picks the words that describe the element, and can tell whether they fit no other on that page.
type Element struct {
	URL string `json:"url"` // of the page

	// Name and Section are the identity's, with {{#}} for a number that is known to count things. They are empty if there is none.
	Name    string `json:"name,omitempty"`
	Section string `json:"section,omitempty"`
	// OneOfSections says that its section is one of several like it.
	OneOfSections bool `json:"one_of_sections,omitempty"`

	Column string  `json:"column,omitempty"` // where the element itself stands in its row
	Leads  bool    `json:"leads,omitempty"`  // no text of its row comes before it
	Words  []Word  `json:"words,omitempty"`  // of its row
	Rivals []Rival `json:"rivals,omitempty"` // the other elements of its role and name; those that are alike count once
}

// A Word is a piece of a row's text, with its place in the row.
type Word struct {
	Text   string `json:"text"`
	Column string `json:"column"`
}

// A Rival says what another element has in common with an [Element].
type Rival struct {
	Words       uint32 `json:"words,omitempty"` // a bit for each word that its row has in the same column
	Section     bool   `json:"section,omitempty"`
	Dialog      bool   `json:"dialog,omitempty"` // it is in a dialog
	OtherColumn bool   `json:"other_column,omitempty"`
}
