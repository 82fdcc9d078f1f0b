// Package settings holds the server's settings, and the tariffs of its quota plugin.
package settings

import "terraform-provider-cloudstack/internal/kit"

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{configuration, quotaTariff}}
