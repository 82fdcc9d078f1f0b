// Package ephemeral holds the secrets that a configuration can use without their reaching the plan or the state.
package ephemeral

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
)

// All lists the ephemeral resources.
var All = []func() ephemeral.EphemeralResource{
	NewBucketKeys,
	NewInstancePassword,
	NewISODownloadLink,
	NewKubernetesClusterConfig,
	NewRemoteAccessVPNKey,
	NewTemplateDownloadLink,
	NewUserKeys,
	NewVolumeDownloadLink,
}

// base is embedded by every ephemeral resource.
type base struct {
	*kit.Provider
	name string
}

func (b *base) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + b.name
}

func (b *base) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	b.Provider = kit.ProviderFrom(req.ProviderData)
}

func secret(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Computed: true, Sensitive: true}
}

func requiredID(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Required: true, Validators: []validator.String{validate.NotEmpty, validate.ID}}
}

// open has fill complete the configured model, and makes that the result.
func open[M any](ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse, failure string, fill func(*M) error) {
	var m M
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) && !errs.Add(&resp.Diagnostics, failure, fill(&m)) {
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
	}
}
