package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/functions"
	"terraform-provider-cloudstack/internal/resources/image"
)

// A type listed here takes the place of the legacy type of the same name.
var resources = []func() resource.Resource{
	image.NewTemplate,
	image.NewUserData,
}

var dataSources = []func() datasource.DataSource{}

var providerFunctions = []func() function.Function{
	functions.NewUserDataEncode,
	functions.NewUserDataHash,
}
