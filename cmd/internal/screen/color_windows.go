package screen

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesColor asks the console to obey escape sequences, which it would otherwise print.
func takesColor(file *os.File) bool {
	console := windows.Handle(file.Fd())
	var mode uint32
	if windows.GetConsoleMode(console, &mode) != nil {
		return false
	}
	return windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
