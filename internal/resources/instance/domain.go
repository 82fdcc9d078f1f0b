// Package instance is the cloudstack_instance resource. Each job (size, power,
// user data, disks, NICs and so on) has a file that reads, plans and applies it.
package instance

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{definition}}
