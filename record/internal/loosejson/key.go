package loosejson

import "slices"

// IsKey reports whether v is a string that spells one of the names, as SameKey has it.
func (v Value) IsKey(names ...string) bool {
	text, _ := v.Text()
	return slices.ContainsFunc(names, func(name string) bool { return SameKey(text, name) })
}

// SameKey reports whether got spells want, which is in snake_case. The letters may be in any
// case, and each underscore may be left out, or be a hyphen or a space.
func SameKey(got []byte, want string) bool {
	if string(got) == want {
		return true
	}
	i := 0
	for n, c := range got {
		if i < len(want) && want[i] == '_' {
			i++
			if (c == '_' || c == '-' || c == ' ') && n > 0 {
				continue
			}
		}
		if i == len(want) || c|0x20 != want[i]|0x20 {
			return false
		}
		i++
	}
	return i == len(want)
}
