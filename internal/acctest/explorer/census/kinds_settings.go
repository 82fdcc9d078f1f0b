package census

// These are listed by kinds of kinds.go, or by none, so they can come last.
func init() {
	kinds = append(kinds,
		global("project role", "listProjectRoles").of("project", "projectid"),
		Kind{Name: "project role rule", command: "listProjectRolePermissions", parent: "project", parentParam: "projectid", ordered: true},
		owned("webhook", "listWebhooks"),
		// A path stays ready when its extension is disabled.
		global("extension", "listExtensions").ignoring("pathready"),
		global("custom action", "listCustomActions"),
	)
}
