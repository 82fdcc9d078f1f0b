// Package settings holds the server's settings, and the tariffs of its quota plugin.
package settings

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{configuration, quotaTariff}}
