package markup

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/ui"
)

// fill sets every string within a value, makes every pointer, and gives every slice one element.
func fill(v reflect.Value, text string, kind viewmodel.ControlKind) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Pointer:
		if v.Type() != reflect.TypeFor[*ui.List]() && v.Type() != reflect.TypeFor[*ui.Bitmap]() {
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), text, kind)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text, kind)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), text, kind)
		}
	}
	switch value := v.Addr().Interface().(type) {
	case *viewmodel.ControlKind:
		*value = kind
	case *ui.Kind:
		*value = ui.Text
	}
}

func TestEveryStringOfTheViewModelStaysText(t *testing.T) {
	const evil = `"'><x-evil onclick=1 &`
	for kind := viewmodel.Button; kind <= viewmodel.Menu; kind++ {
		var page viewmodel.Page
		fill(reflect.ValueOf(&page).Elem(), evil, kind)
		for _, change := range []func(){
			func() {}, func() {
				page.Header.Report, page.Lists.Empty, page.Inspector.Empty, page.Lists.Searchable = true, "", "", true
				page.State.Empty, page.Lists.Table.Rows[0].Branch = "", ""
			},
			func() { page.Prompt.Choices = nil }, func() { page.Prompt.Long = true }, func() { page.Prompt = nil },
		} {
			change()
			for id, html := range Regions(&page) {
				escaped := strings.Count(html, "&#34;&#39;&gt;&lt;x-evil onclick=1 &amp;")
				if escaped != strings.Count(html, "evil") || escaped == 0 && id != "lead" {
					t.Errorf("%s: %s", id, html)
				}
			}
		}
	}
}
