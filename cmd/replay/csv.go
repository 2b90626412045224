package main

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// The columns of a CSV are the fields of a row, under their names in JSON.

func csvHeader(row any) (names []string) {
	for field := range reflect.TypeOf(row).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

func csvRow(row any) (cells []string) {
	for _, field := range reflect.ValueOf(row).Fields() {
		cells = append(cells, csvCell(reflect.Indirect(field)))
	}
	return cells
}

func csvCell(v reflect.Value) string {
	switch {
	case !v.IsValid():
		return ""
	case v.Kind() == reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	case v.Kind() == reflect.String:
		return csvText(v.String())
	}
	if v.Kind() == reflect.Slice { // a list loses its brackets, unless it has a form of its own
		list := fmt.Sprint(v.Interface())
		if _, hasForm := v.Interface().(fmt.Stringer); !hasForm {
			list = list[1 : len(list)-1]
		}
		return csvText(list)
	}
	if id, ok := v.Interface().(record.ID); ok && id.IsText() {
		return csvText(id.String())
	}
	return fmt.Sprint(v.Interface())
}

// formula matches where a spreadsheet may start a cell that it would run: at the start, or
// after a semicolon, which is the separator in much of the world.
var formula = regexp.MustCompile(`(^|;)([\s\p{Z}"]*[=+\-@＝＋－＠])`)

// csvText keeps text from a recording text, with an apostrophe before what looks like a formula.
func csvText(s string) string { return formula.ReplaceAllString(explain.Printable(s), "$1'$2") }
