// Package kit holds what every part of a type needs: the configured provider, the operation under way,
// and the look-up of names. Each further job that the types share has a subpackage.
package kit

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// ProviderName begins the name of every type.
const ProviderName = "cloudstack"

// Provider is what the configured provider hands to every type.
type Provider struct {
	Client *service.Client
	// DefaultProject and DefaultZone apply when an object is created, and never move one.
	DefaultProject types.String
	DefaultZone    types.String
	DefaultTags    types.Map

	Names PlannedNames
}

// ProviderFrom returns the Framework's provider data, which is nil until the provider is configured.
func ProviderFrom(data any) *Provider {
	provider, _ := data.(*Provider)
	return provider
}

// ZoneOrDefault returns the zone to create an object in. Modules pass "" for "not set",
// and a plan must keep a configured value, so the plan cannot hold the default for it.
func (p *Provider) ZoneOrDefault(zone types.String) types.String {
	if values.IsEmpty(zone) {
		return p.DefaultZone
	}
	return zone
}

// RequireVersion refuses, while planning, an argument that the server is too old for.
func (p *Provider) RequireVersion(ctx context.Context, diags *diag.Diagnostics, at path.Path, release string) {
	err := p.Client.Require(ctx, release, "`"+at.String()+"`")
	// The plan is made again at apply, when the provider's arguments are known.
	if !errors.Is(err, api.ErrUnconfigured) {
		errs.Add(diags, "Cannot use "+at.String(), errs.AtPath(at, err))
	}
	if err != nil {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.Known() {
		diags.AddAttributeWarning(at, fmt.Sprintf("`%s` needs CloudStack %s or later", at, release),
			"An older server ignores it. This one's release is not known, since your role may not call listCapabilities.")
	}
}

// DataSource is embedded by every data source.
type DataSource struct {
	*Provider
	// Name is the type's name without the provider's prefix.
	Name string
}

// Metadata names the type.
func (d *DataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + d.Name
}

// Configure takes the provider's data.
func (d *DataSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.Provider = ProviderFrom(req.ProviderData)
}

// TypeName returns a resource's full name, such as cloudstack_disk.
func TypeName(ctx context.Context, r resource.Resource) string {
	var metadata resource.MetadataResponse
	r.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: ProviderName}, &metadata)
	return metadata.TypeName
}

// Argument returns an argument's value, which is null if the type has no such argument.
func Argument[V attr.Value](ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics, name string) (value V) {
	_, isAttribute := config.Schema.GetAttributes()[name]
	if _, isBlock := config.Schema.GetBlocks()[name]; isAttribute || isBlock {
		diags.Append(config.GetAttribute(ctx, path.Root(name), &value)...)
	}
	return value
}
