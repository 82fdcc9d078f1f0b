// Package provider holds the provider's schema and configuration, the lists of types, and the mux.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/attr"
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
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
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

	data := &kit.Provider{Client: service.New(client), DefaultProject: m.Project, DefaultZone: m.Zone, DefaultTags: m.defaultTags()}
	if errs.Add(&resp.Diagnostics, "Cannot configure the CloudStack provider", errs.OnAttribute("allowed_account_ids", m.checkAccount(ctx, data.Client))) {
		return
	}
	p.legacy.Connect(ctx, client)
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

// checkAccount keeps a configuration from running with the wrong keys. What is unknown in a plan is checked in the apply.
func (m model) checkAccount(ctx context.Context, client *service.Client) error {
	if !values.IsKnown(m.AllowedAccounts) || slices.ContainsFunc(m.AllowedAccounts.Elements(), attr.Value.IsUnknown) {
		return nil
	}
	user, err := client.KnownCaller(ctx)
	switch {
	case errors.Is(err, api.ErrUnconfigured):
		return nil
	case err != nil:
		return err
	case slices.ContainsFunc(values.ToSlice(m.AllowedAccounts), func(id string) bool { return strings.EqualFold(id, user.Accountid) }):
		return nil
	}
	return fmt.Errorf("these keys belong to the account %q (%s), which is not in `allowed_account_ids`", user.Account, user.Accountid)
}
