package registry

import "testing"

func TestFind(t *testing.T) {
	Types = []Type{{Name: "shot", Role: Evidence}, {Name: "mesh", Role: Level}, {Name: "join", Role: Timeline}, {Name: "note", Role: Remark}}
	for name, want := range map[string]Role{
		"shot": Evidence, "SHOT": Evidence, "Mesh": Level, "join": Timeline, "note": Remark,
		"Join": Own, "Note": Own, "shop": Own, "shots": Own, "": Own,
	} {
		if got := Find(name); got.Role != want || (got.Name == "") != (want == Own) {
			t.Errorf("%q finds %q with role %d, want role %d", name, got.Name, got.Role, want)
		}
	}
}

func TestRoles(t *testing.T) {
	type traits struct{ custom, core, diagnosed bool }
	for role, want := range map[Role]traits{
		Own: {}, Core: {core: true}, Evidence: {core: true, diagnosed: true}, Auxiliary: {},
		Play: {custom: true, diagnosed: true}, Level: {custom: true, diagnosed: true}, Timeline: {custom: true}, Remark: {custom: true},
	} {
		if got := (traits{role.IsCustom(), role.IsCore(), role.IsDiagnosed()}); got != want {
			t.Errorf("role %d is %+v, want %+v", role, got, want)
		}
	}
}
