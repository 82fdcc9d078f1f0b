// Package settings holds the server's settings, and the tariffs of its quota plugin.
package settings

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewConfiguration,
		NewQuotaTariff,
	},
	Commands: commands,
}
