//go:build !windows

package screen

import "os"

func takesColor(*os.File) bool { return true }
