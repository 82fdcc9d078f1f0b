// Package identity reads and changes domains, accounts, users, projects, roles and limits.
package identity

import (
	"terraform-provider-cloudstack/internal/service/core"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
}
