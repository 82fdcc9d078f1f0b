// Package settings reads and changes settings, quota tariffs, webhooks and extensions.
package settings

import (
	"sync"

	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Identity       *identity.Client
	Infrastructure *infrastructure.Client

	// liveScopes holds the objects of settings that were seen to exist.
	liveScopes sync.Map
}
