// Package image holds what instances are made from: templates, ISOs and registered user data.
package image

import (
	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{iso, template, userData}}
