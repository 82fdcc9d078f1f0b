package cloud

import (
	"path"
	"strings"
)

// Role decides which commands an account may call.
type Role struct {
	Record
	Type            string
	Public, Default bool
	Disabled        bool // which changes nobody's rights
	Rules           []*RoleRule
}

// RoleRule allows or denies the commands that its name matches.
type RoleRule struct {
	Record
	Role  *Role
	Allow bool
}

// mayCall goes by the role's first matching rule, and else by the rights of its type.
func (a *Account) mayCall(cmd *Command) bool {
	for _, rule := range a.Role.Rules {
		if matches, _ := path.Match(strings.ToLower(rule.Name), strings.ToLower(cmd.Name)); matches {
			return rule.Allow
		}
	}
	return (!cmd.Admin || a.Admin) && (!cmd.AnyAdmin || a.AnyAdmin())
}
