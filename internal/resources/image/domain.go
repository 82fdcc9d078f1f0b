// Package image holds what instances are made from: templates, ISOs, their OS types and registered user data.
package image

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{iso, isoPermission, osCategory, osMapping, osType, template, templatePermission, userData}}
