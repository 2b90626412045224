// Package words formats the names, times and distances in an explanation, so that every diagnoser
// writes them alike. Whatever it returns is safe to print, although the recording may be hostile.
package words
