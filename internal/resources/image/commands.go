package image

import "terraform-provider-cloudstack/internal/kit"

// A template's zones and its link need what its own plan asks for.
var commands = map[string]kit.Commands{
	"iso": {
		Create: []string{"registerIso", "listIsos"}, Delete: []string{"deleteIso"},
		Edit: map[string][]string{
			"updateIso":            {"name", "display_text", "os_type", "is_dynamically_scalable", "password_enabled", "bootable"},
			"updateIsoPermissions": {"is_public", "is_featured", "is_extractable"},
		},
	},
	"template": {
		Create: []string{"listTemplates"}, Delete: []string{"deleteTemplate"},
		With:    map[string][]string{"createTemplate": {"volume_id", "snapshot_id"}},
		Without: map[string][]string{"registerTemplate": {"volume_id", "snapshot_id"}},
		Edit: map[string][]string{
			"updateTemplate":            {"name", "display_text", "os_type", "is_dynamically_scalable", "password_enabled", "format", "for_cks"},
			"updateTemplatePermissions": {"is_public", "is_featured", "is_extractable"},
		},
	},
	"user_data": {Create: []string{"registerUserData", "listUserData"}, Delete: []string{"deleteUserData"}},
}
