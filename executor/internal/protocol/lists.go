package protocol

import "github.com/graphrun/graphrun/executor/internal/listing"

// The ops that read a list or a table, and make it show more.
var (
	// LearnList finds a list's pattern from examples of its fields.
	LearnList = declare[LearnListArgs, LearnListResult](&tabOps, "learnList")
	ReadList  = declare[ReadListArgs, ReadListResult](&tabOps, "readList")
	ReadTable = declare[Within, ReadTableResult](&tabOps, "readTable")
	// ListTrouble says what may have kept a list from loading.
	ListTrouble = declare[None, listing.Trouble](&tabOps, "listTrouble")
	// AfterLabel says what a snapshot leaves out after a label or a heading.
	AfterLabel = declare[AfterLabelArgs, AfterLabelResult](&tabOps, "afterLabel")
	// OwnControls keeps those of some controls that may lead through the list that was read last.
	OwnControls = declare[OwnControlsArgs, OwnControlsResult](&tabOps, "ownControls")
	// ScrollPast scrolls past the last item of a list, or the last row of a table.
	ScrollPast = declare[ScrollPastArgs, ScrollPastResult](&tabOps, "scrollPast")
	// DrawRow scrolls a virtual list to the one row that has some texts.
	DrawRow = declare[DrawRowArgs, DrawRowResult](&tabOps, "drawRow")
	// WaitOutReads has each 429 or 503 on the page's requests for data waited out, or no longer.
	WaitOutReads = declare[WaitOutReadsArgs, None](&tabOps, "waitOutReads")
	// WaitOutPage waits out a 429 or a 503 on the document that a pager has led to.
	WaitOutPage = declare[None, None](&tabOps, "waitOutPage")
)

// A ListPattern says where a list's items and their fields stand. Its places are those of scripts/page/places.ts.
type ListPattern struct {
	Item string `json:"item"`
	// Under is the heading over the list, where the page has other lists like it.
	Under *string `json:"under,omitempty"`
	// Within has the ids of the boxes around the list, the nearest first. They say where to look on a day with no items.
	Within string `json:"within,omitempty"`
	// Link is the place of an item's link.
	Link   *string        `json:"link,omitempty"`
	Fields []FieldPattern `json:"fields"`
}

// A FieldPattern says where one field stands in an item. It is also an argument of
// read_list: a model gives only a name and an example, and a recipe keeps the rest.
type FieldPattern struct {
	Name    string `json:"name"`
	Example string `json:"example,omitempty"`
	// List is true if an item may have several values.
	List bool   `json:"list,omitempty" unlisted:""`
	At   string `json:"at,omitempty" unlisted:""`
	// Of is "heading" for the heading over the item, or a state such as "bold" for whether the element has that. It is empty for a text.
	Of string `json:"of,omitempty" unlisted:""`
	// Label picks, of the elements at that place, the one with this label.
	Label string `json:"label,omitempty" unlisted:""`
	// Whole is true if the field takes in the badges that stand within its text.
	Whole bool `json:"whole,omitempty" unlisted:""`
	// After and Before are the words that the field follows and precedes, where it is only a part of a text.
	After  string `json:"after,omitempty" unlisted:""`
	Before string `json:"before,omitempty" unlisted:""`
	// Always is true if every item had the field when the list was recorded.
	Always bool `json:"always,omitempty" unlisted:""`
}

// LearnListArgs are the arguments of [LearnList].
type LearnListArgs struct {
	Within
	Fields []FieldPattern `json:"fields"`
}

// A LearnListResult is what the page has made of the examples. It is empty if the element at the ref has gone.
type LearnListResult struct {
	Pattern *ListPattern `json:"pattern,omitempty"`
	// Elsewhere counts the items like these that stand under other headings.
	Elsewhere int `json:"elsewhere,omitempty"`
	// Heading is the one over the example, and OtherHeadings are those over the items elsewhere.
	Heading       string   `json:"heading,omitempty"`
	OtherHeadings []string `json:"otherHeadings,omitempty"`
	// Missing is the example that no item shows, if there is no pattern.
	Missing *string `json:"missing,omitempty"`
}

// ReadListArgs are the arguments of [ReadList].
type ReadListArgs struct {
	Pattern ListPattern `json:"pattern"`
	// GoesOn is true if this list has been read before, so that only its new items are needed if it has grown.
	GoesOn bool `json:"goesOn"`
}

// A ReadListResult is the result of [ReadList].
type ReadListResult struct {
	// List is nil if the page has neither the list nor the place where it stood.
	List *ListPage `json:"list,omitempty"`
}

// A ListPage is the part of a list that the page has now.
type ListPage struct {
	Items []ListItem `json:"items"`
	// Grown is true if the list has only grown since the last read, and Items are its new ones.
	Grown bool `json:"grown"`
	// Partial is true if a virtual list was too long to be scrolled through in time.
	Partial bool `json:"partial"`
	// Replaced is true if the list has no items, and its own box is gone.
	Replaced bool `json:"replaced"`
	// Size is the number of items by the list's ARIA count, or 0.
	Size int `json:"size"`
	// Moved names the fields that no item has, although an item shows their example in another place.
	Moved  []string       `json:"moved"`
	Around listing.Around `json:"around"`
}

// A ListItem is one item of a [ListPage].
type ListItem struct {
	// Values has the texts of each field.
	Values [][]string `json:"values"`
	URL    string     `json:"url,omitempty"`
	Text   string     `json:"text"`
}

// A ReadTableResult is the result of [ReadTable].
type ReadTableResult struct {
	// Table is nil if the element is no table, or has gone.
	Table *Table `json:"table,omitempty"`
}

// A Table is a table's cells under their headings. All its rows have one length.
type Table struct {
	// Headings has a row for each level of headings.
	Headings [][]string `json:"headings"`
	Rows     [][]string `json:"rows"`
	// Footer has the rows of the foot that hold values, such as a total.
	Footer [][]string `json:"footer"`
	// Partial is true if not all that the table draws could be read.
	Partial bool `json:"partial"`
	// Unread is how many more rows its ARIA count says that it has.
	Unread int `json:"unread"`
	// Place says where its rows stand, and has no fields. It is nil if there are no rows.
	Place  *ListPattern   `json:"place,omitempty"`
	Around listing.Around `json:"around"`
}

// OwnControlsArgs are the arguments of [OwnControls].
type OwnControlsArgs struct {
	Refs []string `json:"refs"`
	// JustAfter keeps only the controls that stand where the list's pager would.
	JustAfter bool `json:"justAfter"`
}

// An OwnControlsResult is the result of [OwnControls].
type OwnControlsResult struct {
	Refs []string `json:"refs" redact:"no"`
}

// ScrollPastArgs name a list by its pattern, or a table by its ref.
type ScrollPastArgs struct {
	Pattern *ListPattern `json:"pattern,omitempty"`
	Ref     string       `json:"ref,omitempty"`
}

// A ScrollPastResult is the result of [ScrollPast].
type ScrollPastResult struct {
	// Moved is true if another part of the page has come into sight.
	Moved bool `json:"moved"`
	// Noticed is true if the page has reacted to the scroll.
	Noticed bool `json:"noticed"`
}

// DrawRowArgs are the arguments of [DrawRow].
type DrawRowArgs struct {
	// Texts must each be a whole text of the row.
	Texts []string `json:"texts"`
}

// A DrawRowResult is the result of [DrawRow].
type DrawRowResult struct {
	// Rows counts the rows that have the texts. Unless it is 1, the list stands where it stood.
	Rows int `json:"rows"`
}

// WaitOutReadsArgs are the arguments of [WaitOutReads].
type WaitOutReadsArgs struct {
	Wanted bool `json:"wanted"`
}

// AfterLabelArgs name a heading by its ref, or a label by its words and the element that holds them.
type AfterLabelArgs struct {
	Within
	Words     string `json:"words"`
	IsSection bool   `json:"isSection"`
}

// An AfterLabelResult is the result of [AfterLabel].
type AfterLabelResult struct {
	// Busy is true if a loader stands where the value would.
	Busy bool `json:"busy"`
	// Folded is true if a section shows nothing but controls, and has a part that is closed.
	Folded bool `json:"folded"`
	// Hidden is true if a hidden text comes before the next one that is shown.
	Hidden bool `json:"hidden"`
	// Blank is true if the place of a label's value is empty, so that the next text is not its value.
	Blank bool `json:"blank"`
	// InHead is true if a heading shares a card's head with other texts, and the card's body comes after those.
	InHead bool `json:"inHead"`
}
