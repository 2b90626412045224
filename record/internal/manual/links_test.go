package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

var (
	link        = regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]+))?\)`) // an address with a scheme does not match
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// anchors names the headings of a page as GitHub does.
func anchors(page string) (names []string) {
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryPageIsListedAndEveryLinkLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob(root + "/docs/*/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	readme := read(t, root+"/README.md")
	for _, page := range pages {
		if name := strings.TrimPrefix(filepath.ToSlash(page), root+"/"); !strings.Contains(readme, "("+name+")") {
			t.Errorf("README.md does not list %s", name)
		}
	}
	for _, page := range append(pages, root+"/README.md", root+"/recordings/README.md") {
		for _, m := range link.FindAllStringSubmatch(read(t, page), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}
