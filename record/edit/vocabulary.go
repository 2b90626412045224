package edit

import (
	"regexp"
	"strings"
)

// commonWords are those that games use for parts, weapons, kinds, units and reasons, and that tell nothing of a player or a studio.
var commonWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		head neck face helmet chest torso spine stomach belly abdomen pelvis hip hips body back shoulder arm arms forearm elbow hand
		hands leg legs thigh knee calf shin foot feet limb tail wing shield left right upper lower l r front rear top bottom

		gun pistol revolver rifle shotgun machinegun machine smg lmg minigun chaingun sniper carbine rail railgun laser beam plasma
		plasmagun lightning cannon launcher rocket missile grenade mine bow crossbow arrow bolt bullet shell knife sword axe hammer
		spear melee punch kick bash swing gauntlet flame flamethrower primary secondary alt heavy light assault auto burst super weapon

		player bot enemy npc monster character corpse ragdoll target dummy ship vehicle car tank turret ball flag item pickup projectile
		wall door floor crate cover box platform pillar prop scenery entity

		m cm mm km px qu uu u ft in unit units meter meters metre metres pixel pixels server client replay arena range

		x y z yaw pitch roll angle forward backward side strafe up down move jump crouch duck sprint run walk fire attack use buttons
		dt msec speed friction traction gravity ground grounded on air water ladder slope stamina thrust turn knockback push blast teleport respawn

		too old future cooldown reload reloading ammo no not dead invalid bad rate limit origin aim latency stale late duplicate corrupt
		replayed out of order sent lost received dropped overflow tampered the file is damaged recorder fell behind recording breaks off`) {
		set[word] = true
	}
	return set
}()

var labelForm = regexp.MustCompile(`^[A-Za-z]+(?:[ _.-][A-Za-z]+){0,4}[ _.-]?\d{0,2}$`)

// isCommon reports whether a label such as "left_leg", "RocketLauncher" or "spine2" is made only of common words.
func isCommon(label string) bool {
	if !labelForm.MatchString(label) {
		return false
	}
	for _, word := range wordsOfName.FindAllString(strings.TrimRight(label, "0123456789"), -1) {
		if !commonWords[strings.ToLower(word)] {
			return false
		}
	}
	return true
}
