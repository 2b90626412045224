package explain

// Includes reports whether a shot is one of those that the finding is about: it shows the fault, whatever came of it.
// For a finding that is not about shots, such as "buffer", those are the client's shots of that time.
func (f *Finding) Includes(s *Shot) bool {
	if s.Client != f.Client || f.Correction != nil || f.Weapon != "" && s.Weapon != f.Weapon {
		return false
	}
	for _, p := range patterns {
		if string(p.cause) == f.Kind {
			return p.couldShow(s) && p.shows(s) || s.Cause == p.cause && s.Disputed.Value && !s.ordinary
		}
	}
	t := seconds(s.Time())
	return t >= f.From && t <= f.To
}

// IncludesCorrection is Includes for a correction.
func (f *Finding) IncludesCorrection(c *Correction) bool {
	return f.Correction != nil && c.Client == f.Client && string(c.Cause) == f.Kind && c.Fault()
}
