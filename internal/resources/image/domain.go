// Package image holds what instances are made from: templates, ISOs and registered user data.
package image

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{iso, template, userData}}
