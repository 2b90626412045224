// Package viewmodel is what the viewer shows around its pictures, as plain data.
//
// The viewer decides every word and every control once, in these types. The window paints them with its
// widgets, and the browser's page makes real elements of them. Each answers with the [Command] of the
// control that was used, so neither knows a rule about netcode, and the two cannot drift apart.
//
// Any string here may hold text from a recording, and must only ever be shown as text.
package viewmodel

import (
	"image/color"

	"github.com/hindsight/hindsight/view/ui"
)

// Page is the whole of the viewer at one moment.
type Page struct {
	Header  Header
	Camera  Camera
	Notices []Notice // true of the whole recording
	Passing []Notice // true of the moment at the cursor
	Message Notice   // the answer to the last command, if it has one
	// Picture has the scene in the rectangle Scene, and the timeline in Timeline.
	Picture         *ui.List
	Scene, Timeline ui.Rect
	// TimelineHeight is the room that the lanes need, in pixels. Crowded says that the scene has several parts, which want more.
	TimelineHeight float64
	Crowded        bool
	// Tip explains what the pointer rests on in the picture.
	Tip         string
	Transport   Transport
	TimelineKey []Swatch
	Inspector   *Inspector
	State       *Inspector // the tree of a rollback game's state, or nil
	Lists       *Lists     // nil if there is nothing to choose from
	Why         *Why       // nil if no incident is selected
	Prompt      *Prompt
	Help        *Help
}

// Texts that belong to no one state.
const (
	NothingSelected = "Select an incident, in the list or with Up and Down, to see why it happened."
	SearchHint      = "Search by cause, weapon, part, player, number or note"
)

// Command is something to do. Its Name is a key, such as "Space", or one of the names below, which take a Value.
type Command struct{ Name, Value string }

// The commands that are no key.
const (
	ShowClient  = "client"
	Project     = "projection"
	GoToMoment  = "moment"
	SetSpeed    = "speed"
	OpenTab     = "tab"
	FilterWhose = "whose"
	FilterShow  = "show"
	FilterCause = "cause"
	Search      = "search"
	ClearSearch = "clear-search"
	OpenRow     = "row"
	ShowRows    = "rows"
	OpenFinding = "finding"
	EditNote    = "edit-note"
	DeleteNote  = "delete-note"
	RestoreNote = "restore-note"
	Uninspect   = "uninspect"
	OpenField   = "open-field"
	CloseField  = "close-field"
	MoreFields  = "more-fields"
	Answer      = "answer"
	Cancel      = "cancel"
	FromHelp    = "from-help"
)

// Control is a button, a switch or a menu.
type Control struct {
	Kind ControlKind
	// Label names it. A Sign, such as an arrow, is shown in its place.
	Label, Sign string
	Tip         string
	// Command is what it does. That of a menu has the Value of the present choice, and is sent with the new one.
	Command Command
	On      bool
	Icon    Icon
	Options []Option
}

// ControlKind says how a Control looks and acts.
type ControlKind int

// The kinds of Control.
const (
	Button ControlKind = iota
	Toggle             // a button that is lit while it is On
	Switch             // turns something on and off
	Menu
)

// Option is a choice in a menu.
type Option struct{ Label, Value string }

// Chosen returns the label of a menu's present choice.
func (c *Control) Chosen() string {
	for _, o := range c.Options {
		if o.Value == c.Command.Value {
			return o.Label
		}
	}
	return c.Command.Value
}

// Icon is a few shapes in a square of IconSize.
type Icon []ui.Op

// IconSize is the side of an Icon.
const IconSize = 16

// Swatch says what a shape or a colour in a picture means.
type Swatch struct {
	Icon  Icon
	Label string
}

// Tone is the part that a text plays, which decides its colour.
type Tone string

// The tones. The empty one is for ordinary text.
const (
	Quiet   Tone = "quiet"
	Fault   Tone = "fault"
	Warning Tone = "warning"
	Advice  Tone = "advice"
	Hit     Tone = "hit"
	Absent  Tone = "absent"
	Remark  Tone = "remark"
)

// Text is a few words or a paragraph.
type Text struct {
	Text string
	Tone Tone
}

// Notice is a line that must not be missed. Its Action, unless nil, leads on from it.
type Notice struct {
	Text
	Action *Control
}

// Header names the recording.
type Header struct {
	Name, About string
	// Reading is set until the recording has been read, and Read is then the share that has been.
	Reading bool
	Read    float64
	// Report says that the recording is about one incident, so that its reader wants the story first.
	Report   bool
	Controls []Control
}

// Camera is what goes with the scene.
type Camera struct {
	Views, Framing, Layers []Control
	Legend                 []Swatch
}

// Transport moves the cursor.
type Transport struct {
	Play         []Control
	Clock, Where string
	// Moments go to those of the selected incident, such as its firing.
	Moments  []Control
	Timeline []Control
}

// Lists is the tabs, and the list on show.
type Lists struct {
	Tabs, Next, Filters []Control
	// Searchable says that it has a search field, and Search is what that holds.
	Searchable bool
	Search     string
	// Table has only some of the Total rows, from number First on. Empty says why there are none.
	Table        Table
	First, Total int
	Empty        string
	// Earlier and Later, unless nil, bring other rows into the Table.
	Earlier, Later *Control
}

// Table is rows under headings.
type Table struct {
	Name    string
	Columns []Column
	Rows    []Row
}

// Column is one of a Table.
type Column struct {
	Heading string
	Numbers bool // its cells line up at the right
	Wraps   bool // its cells are prose, which takes the room that is left
}

// Row is one of a Table.
type Row struct {
	Icon  Icon
	Cells []Text
	Tip   string
	// Chosen marks the row that is selected, or the one that matters most.
	Chosen bool
	// Command opens it. It has no Name if the row is only to be read.
	Command Command
	Actions []Control
	// In a tree, Branch is not empty, and Depth counts the branches that the row is in.
	Branch Branch
	Depth  int
}

// Branch says whether a row of a tree has rows in it, and whether those are shown.
type Branch string

// The kinds of Branch.
const (
	Leaf   Branch = "leaf"
	Closed Branch = "closed"
	Open   Branch = "open"
)

// Indent returns by how many steps to indent a row. It has a limit, so that a deep tree leaves room for its values.
func (r *Row) Indent() int { return min(r.Depth, 8) }

// Why explains an incident.
type Why struct {
	// Title says who did what to whom, and when. Outcome is its verdict and whether that is disputed.
	Icon    Icon
	Title   string
	Outcome []Text
	// Headline tells the story with no jargon.
	Headline string
	Cause    Cause
	Advice   string
	Evidence string
	Age      *Age
	Table    *Table
	// TableNote says how to read the Table.
	TableNote string
	Sections  []Section
	Facts     []Fact
	Controls  []Control
}

// Section is a table under its name, with a note below it that may be empty.
type Section struct {
	Table Table
	Note  string
}

// Cause is read in the order of its fields: "Shown: the cause is", "wrong rewind time", "rewind_time", "by design".
type Cause struct{ Lead, Words, Identifier, Remark string }

// Fact is a labelled line.
type Fact struct{ Label, Text string }

// Age is a shot's age as a bar. Its lengths are shares of the bar's.
type Age struct {
	Caption Text
	Parts   []AgePart
	Legend  []Swatch // names the parts
	// LimitName is empty if the game has no limit.
	Limit     float64
	LimitName string
}

// AgePart is one piece of an Age.
type AgePart struct {
	From, Share float64
	Color       color.NRGBA
}

// Inspector has one entity's values on each side, or those of a rollback game's state.
type Inspector struct {
	Controls []Control
	Table    Table
	Empty    string // why the Table has no rows
}

// Prompt asks for a text, which is sent as the value of Answer, or for one of its Choices.
type Prompt struct {
	Title, Hint, Text, Problem string
	Long                       bool // the text may be a paragraph
	Choices                    []Control
}

// Help lists what can be done.
type Help struct {
	Pointer string
	Groups  []HelpGroup
}

// HelpGroup is some rows of Help under a heading.
type HelpGroup struct {
	Name string
	Rows []HelpRow
}

// HelpRow is a few keys, each of which is also a button, and what they do.
type HelpRow struct {
	Keys []Control
	Help string
}
