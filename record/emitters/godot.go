package emitters

import (
	"embed"
	"path"
	"regexp"
	"strings"
)

//go:embed hindsight.gd godot/*.gd
var godotScripts embed.FS

var preload = regexp.MustCompile(`(?m)^const (\w+) = preload\("(.+)"\)\n`)

// GodotNode returns the script of a node that records a Godot scene. It is one file,
// in which the scripts that the node loads, the GDScript emitter among them, are inner classes.
func GodotNode() []byte {
	node := godotScript("node.gd")
	var script strings.Builder
	script.WriteString(preload.ReplaceAllString(node, ""))
	for _, loaded := range preload.FindAllStringSubmatch(node, -1) {
		script.WriteString("\n\nclass " + loaded[1] + ":\n" + indented(godotScript(loaded[2])))
	}
	return []byte(script.String())
}

func godotScript(name string) string {
	source, err := godotScripts.ReadFile(path.Join("godot", name))
	if err != nil {
		panic(err) // the names and the files are both built in
	}
	return string(source)
}

// indented leaves alone the lines inside a string of several lines.
func indented(source string) string {
	var out strings.Builder
	inString := false
	for line := range strings.Lines(source) {
		if !inString && line != "\n" {
			out.WriteByte('\t')
		}
		out.WriteString(line)
		if strings.Count(line, `"""`)%2 == 1 {
			inString = !inString
		}
	}
	return out.String()
}
