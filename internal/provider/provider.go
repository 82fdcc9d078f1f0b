// Package provider holds the provider's schema and configuration, the lists of types, and the mux.
package provider

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/actions"
	secrets "terraform-provider-cloudstack/internal/ephemeral"
	"terraform-provider-cloudstack/internal/functions"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/service"
)

type cloudStack struct {
	version string
	getenv  func(string) string
	native  nativeTypes
	legacy  *legacy.Provider
	// configured is nil until Configure has succeeded.
	configured atomic.Pointer[kit.Provider]
}

var (
	_ provider.ProviderWithActions            = (*cloudStack)(nil)
	_ provider.ProviderWithEphemeralResources = (*cloudStack)(nil)
	_ provider.ProviderWithFunctions          = (*cloudStack)(nil)
	_ provider.ProviderWithListResources      = (*cloudStack)(nil)
)

func (p *cloudStack) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = kit.ProviderName, p.version
}

func (p *cloudStack) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var m model
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) {
		return
	}
	client, err := p.connect(m)
	_, switchErr := p.fastPathEnabled()
	_, choiceErr := legacy.Choose(p.getenv(legacy.Variable))
	ignored, tagsErr := m.ignoredTags()
	if errs.Add(&resp.Diagnostics, "Cannot configure the CloudStack provider", cmp.Or(choiceErr, err, switchErr, tagsErr)) {
		return
	}
	p.legacy.Connect(ctx, client)

	data := &kit.Provider{Client: service.New(client), DefaultProject: m.Project, DefaultZone: m.Zone, DefaultTags: m.defaultTags()}
	data.Client.IgnoredTags = ignored
	p.configured.Store(data)
	resp.ResourceData, resp.DataSourceData, resp.ListResourceData = data, data, data
	resp.EphemeralResourceData, resp.ActionData = data, data
}

func (p *cloudStack) Resources(ctx context.Context) []func() resource.Resource {
	return slices.AppendSeq(p.legacy.FrameworkResources(ctx), maps.Values(p.native.resources))
}

func (p *cloudStack) DataSources(context.Context) []func() datasource.DataSource {
	return slices.Collect(maps.Values(p.native.dataSources))
}

func (p *cloudStack) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return secrets.All
}

func (p *cloudStack) Actions(context.Context) []func() action.Action {
	return actions.All
}

func (p *cloudStack) ListResources(context.Context) []func() list.ListResource {
	return p.native.lists
}

func (p *cloudStack) Functions(context.Context) []func() function.Function {
	return functions.All
}
