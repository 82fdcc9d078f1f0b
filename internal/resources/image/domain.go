// Package image holds what instances are made from: templates and registered user data.
package image

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewISO,
		NewTemplate,
		NewUserData,
	},
	Commands: commands,
	ListResources: []func() list.ListResource{
		NewTemplateList,
		NewUserDataList,
	},
}
