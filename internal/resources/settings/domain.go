// Package settings holds the server's settings, the tariffs of its quota plugin, and what joins it to other systems: webhooks and extensions.
package settings

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{configuration, customAction, extension, extensionRegistration, quotaTariff, webhook}}
