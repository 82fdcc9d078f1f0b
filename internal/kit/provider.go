// Package kit holds the small parts that the provider's types share: base structs
// and the life cycle. Attributes, values, validators, plan modifiers and errors are in its subpackages.
package kit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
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

	names plannedNames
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

// RequireVersions is RequireVersion for those of the arguments that are set, and not false.
func (p *Provider) RequireVersions(ctx context.Context, diags *diag.Diagnostics, release string, arguments map[string]attr.Value) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if value := arguments[name]; values.IsSet(value) && !value.Equal(types.BoolValue(false)) {
			p.RequireVersion(ctx, diags, path.Root(name), release)
		}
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
