package settings

// Enabled is the state of a webhook or an extension that is at work.
const Enabled = "Enabled"

// StateOf returns the server's word for a webhook or an extension that is enabled, or is not.
func StateOf(enabled bool) string {
	if enabled {
		return Enabled
	}
	return "Disabled"
}
