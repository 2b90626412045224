package emitters

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each language has values that the others lack. The good ones must become these lines, and the bad ones gaps.
func TestValuesOfEachLanguage(t *testing.T) {
	// Debian installs numpy and pygame for its own Python, which need not be the first on the PATH.
	libraries := compiled("python", "", "/usr/bin/python3 testdata/values.py")
	wants := map[string]struct{ lines, problems []string }{
		c.name: {[]string{
			// the extremes, and bytes that are not UTF-8
			`{"type":"tick","t":0,"tick":-1,"entities":[{"id":-9223372036854775808,"name":"` + "Zoë í\u00a0" + `\u0080 â\u0082","pos":[NaN,-Infinity,1e-07]},{"id":18446744073709551615,"pos":[1,2],"rot":0.1}]}`,
			// no entities
			`{"type":"tick","t":0,"tick":1,"entities":[]}`,
			// a partial snapshot, a frame's mode, and the game's own fields
			`{"type":"snapshot","t":0,"client":"alice","tick":1,"entities":[{"id":1,"pos":[1,2],"health":75,"positive":"yes"}],"partial":true}`,
			`{"type":"frame","t":0,"client":"alice","render_tick":1,"entities":[],"mode":"extrapolate"}`,
			`{"type":"shot","t":0,"client":"alice","shot":1,"origin":[0,1,0],"aim":[0,1,0],"render_tick":0,"shooter":1,"health":75,"positive":"yes"}`,
			`{"type":"verdict","t":0,"client":"alice","shot":1,"tick":1,"verdict":"miss","rewind_tick":1,"health":75,"positive":"yes"}`,
		}, []string{"shot: Render-Tick: is the format's own", "verdict: Render-Tick: is the format's own",
			"entities: is missing", "shot: an argument: is NULL", "mark: an argument: is NULL"}},
		csharp.name: {[]string{
			// an engine's vector, and a quaternion with w first
			`{"type":"tick","t":0,"tick":1,"entities":[{"id":1,"pos":[0,1.5,0],"vel":[0,1.5,0],"rot":[0,0,0,1]}]}`,
			// System.Numerics
			`{"type":"tick","t":0,"tick":2,"entities":[{"id":1,"pos":[0,1,0],"rot":[0,0,0,1],"box":[1,1,1]}]}`,
			// keys set twice
			`{"type":"tick","t":0,"tick":3,"entities":[{"id":1,"pos":[0,1.5,0],"radius":2}]}`,
			// structs as IDs
			`{"type":"tick","t":0,"tick":4,"entities":[{"id":5,"pos":[0,1,0]},{"id":"-1:2","pos":[0,1,0]}]}`,
			`{"type":"verdict","t":0,"client":"(-1, 0.5)","shot":"00000000-0000-0000-0000-000000000000","tick":5,"verdict":"hit","hits":[{"target":5}]}`,
			// a dictionary, whatever the locale
			`{"type":"own","t":0,"damage":{"-0.5":-1.5},"day":"Friday","price":-1.5}`,
		}, []string{"holds itself", "id: must be a whole number", "divide by zero", "list of Entity", "entities: is missing"}},
		gdscript.name: {[]string{
			// collision shapes
			`{"type":"tick","t":0,"tick":1,"entities":[{"id":1,"pos":[4,5,6],"rot":[0.5,0.5,0.5,0.5],"box":[1,2,3],"part":"torso"}]}`,
			`{"type":"tick","t":0,"tick":2,"entities":[{"id":1,"pos":[0,0,0],"rot":[0,0,0,1],"radius":0.5,"capsule":[0,0,1]}]}`,
			`{"type":"tick","t":0,"tick":3,"entities":[{"id":1,"pos":[0,0],"rot":0,"radius":5,"capsule":[0,10]}]}`,
			// numbers that Godot's own JSON spoils
			`{"type":"tick","t":0,"tick":4,"entities":[{"id":"a/b","pos":[NaN,-Infinity],"vel":[1e+20,-1e-07,0.3333333333333333]}]}`,
		}, []string{"holds itself", "pos: is missing", "tick: must be a whole number", "list of dictionaries", "must be a dictionary"}},
		javascript.name: {[]string{
			// BigInt, NaN and getters
			`{"type":"tick","t":0,"tick":1,"entities":[{"id":"9223372036854775808","pos":[NaN,-Infinity],"rot":[0,0.6,0,0.8],"ignored":true}]}`,
			`{"type":"own","t":0,"map":{"1":2},"turn":[0,0.6,0,0.8],"when":"1970-01-01T00:00:00.000Z"}`,
		}, []string{"holds itself", "own: no", "pos: must be a number", "id: is missing", "must be a list"}},
		python.name: {[]string{
			// numpy
			`{"type":"tick","t":0,"tick":1,"entities":[{"id":1,"pos":[1,2],"blocks":true,"seen":true}]}`,
			// pygame.Rect
			`{"type":"tick","t":0,"tick":2,"entities":[{"id":1,"pos":[12.5,24],"box":[2.5,4]},{"id":2,"pos":[1,2],"box":[2.5,4]}]}`,
			// panda3d's identity
			`{"type":"tick","t":0,"tick":3,"entities":[{"id":1,"pos":[0,0,0],"rot":[0,0,0,1]}]}`,
			// tuples, bytes and enums
			`{"type":"verdict","t":0,"client":"10.0.0.1:5000","shot":"01ff","tick":4,"verdict":"hit","target":3,"hits":[{"target":"1:2"}]}`,
			`{"type":"move","t":0,"client":1,"side":"server","input":1,"pos":[0,0],"tied":["10.0.0.1:5000"]}`,
			`{"type":"own","t":0,"client":"00000000-0000-0000-0000-000000000001","map":"maps/a","outcome":"HIT","grid":{"1:2":false}}`,
		}, []string{"holds itself", "by zero", "pos: is missing", "id: must be a whole number", "life: must be a number"}},
	}
	forEach(t, []driver{c, csharp, gdscript, javascript, libraries}, func(t *testing.T, d driver) {
		trace, want := newTrace(t), wants[d.name]
		problems := play(t, d.scene(t, "values", trace))
		if !slices.EqualFunc(problems, want.problems, strings.Contains) {
			t.Errorf("reported:\n%s", strings.Join(problems, "\n"))
		}
		got := lines(t, trace)[1:]
		good := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return strings.HasPrefix(line, `{"type":"gap"`) })
		if diff := cmp.Diff(want.lines, good); diff != "" || len(got)-len(good) != len(want.problems) {
			t.Errorf("%d gaps\n%s", len(got)-len(good), diff)
		}
	})
}
