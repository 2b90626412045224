package ui

import "time"

// Action is the kind of an Event.
type Action uint8

// The actions.
const (
	KeyDown Action = iota
	KeyUp
	Type // text, as the keyboard's layout gives it
	Press
	Release
	Move
	Scroll
	Blur  // the window lost the keyboard, so no key is held
	Paste // text from the clipboard, in Key
	// Command is the use of a control that the host made from the view model. Key names the command.
	Command
)

// Event is one input.
type Event struct {
	Action Action
	// Key is a capital letter or a sign, or one of Left, Right, Up, Down, Home, End,
	// PageUp, PageDown, Space, Tab, Enter, Escape, Backspace and Delete. For Type it is the text.
	Key         string
	Shift, Ctrl bool
	// Touch says that a Press or a Scroll is by finger. With Shift, or for a Scroll, that is two fingers.
	Touch   bool
	Pos     Point   // in points
	Notches float64 // of a Scroll; above zero is toward the user
	// Replaces is how many of the characters typed last a Type takes back, as an input method does while it composes a word.
	Replaces int
	// Value goes with a Command, such as the choice made in a menu.
	Value string
}

// Program is something that can be shown.
type Program interface {
	// Frame takes the input since the last frame and returns the picture for a size in points.
	Frame(now time.Time, size Point, events []Event) Picture
}

// Picture is the result of a frame.
type Picture struct {
	List      *List
	Animating bool // draw again without waiting for input
	Quit      bool
	Copy      string // text for the clipboard, if any
	Title     string // unless empty, what the window is now called
}

// Dense is a Program that has a use for the number of pixels in a point. It is told before each Frame.
type Dense interface {
	SetDensity(pixels float64)
}
