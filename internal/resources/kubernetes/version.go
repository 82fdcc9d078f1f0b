package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type versionResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*versionResource)(nil)
	_ resource.ResourceWithModifyPlan = (*versionResource)(nil)
)

// NewVersion returns the cloudstack_kubernetes_version resource.
func NewVersion() resource.Resource {
	return &versionResource{kit.Resource{Name: "kubernetes_version"}}
}

type versionModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
	Name      types.String `tfsdk:"name"`
	Number    types.String `tfsdk:"semantic_version"`
	URL       types.String `tfsdk:"url"`
	Checksum  types.String `tfsdk:"checksum"`
	MinCPU    types.Int64  `tfsdk:"min_cpu"`
	MinMemory types.Int64  `tfsdk:"min_memory"`
	Zone      types.String `tfsdk:"zone"`
	State     types.String `tfsdk:"state"`
}

const enabled = "Enabled"

func (r *versionResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A Kubernetes version that clusters can run. Only a root administrator can add one. " +
			"Creation waits until its ISO is ready in every enabled zone that offers it.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"name": attrs.RequiresReplace(attrs.OptionalComputed("The name. Defaults to `v` and the number, followed by the zone's name if there is one.")),
			"semantic_version": attrs.RequiresReplace(attrs.Required("The number, such as `1.31.2`.",
				stringvalidator.RegexMatches(regexp.MustCompile(`^\d+(\.\d+){2,}$`), "must be a number such as 1.31.2, without a v"))),
			"url":        attrs.OptionalComputed("Where the server downloads the ISO with the binaries. Required, except for an imported version."+kit.Unreported, validate.NotEmpty),
			"checksum":   sdkv2.Optional("The ISO's checksum, such as `{SHA-256}` and its digits. It counts only for the download."),
			"min_cpu":    attrs.Int64RequiresReplace(attrs.RequiredInt64("The fewest CPUs that a node may have; at least 2.", int64validator.AtLeast(2))),
			"min_memory": attrs.Int64RequiresReplace(attrs.RequiredInt64("The least memory that a node may have, in MiB; at least 2048.", int64validator.AtLeast(2048))),
			"zone":       attrs.OptionalComputed("The name or ID of the one zone that offers it. Defaults to all zones. Changing it forces a replacement."),
			"state":      attrs.OptionalComputed("`Enabled` (the default), or `Disabled` to bar new clusters and upgrades to it.", stringvalidator.OneOf(enabled, "Disabled", "")),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *versionModel) fromAPI(v *cloudstack.KubernetesSupportedVersion) {
	m.ID, m.Name, m.Number, m.State = types.StringValue(v.Id), types.StringValue(v.Name), types.StringValue(v.Semanticversion), types.StringValue(v.State)
	m.MinCPU, m.MinMemory = types.Int64Value(int64(v.Mincpunumber)), types.Int64Value(int64(v.Minmemory))
	m.Zone = values.StableNameOrID(m.Zone, api.Named{ID: v.Zoneid, Name: v.Zonename})
}

func (r *versionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[versionModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Zone, &plan.Zone, func() (api.Named, error) {
		v, err := r.Client.Kubernetes.KubernetesVersion(ctx, prior.ID.ValueString())
		if err != nil {
			return api.Named{}, err
		}
		return api.Named{ID: v.Zoneid, Name: v.Zonename}, nil
	}), "zone")
	if p.Creating && p.Config.URL.IsNull() {
		p.AddError(errs.OnAttribute("url", errors.New("`url` must be set to add a version")))
	}
	p.RequiresReplaceIf(values.IsSet(prior.URL) && values.HasChange(prior.URL, plan.URL), "url")
	if p.Replacing() {
		p.WarnIfUsed("Kubernetes version "+prior.Name.String(), r.Client.Kubernetes.KubernetesVersionUsers(ctx, prior.ID.ValueString()), kit.MustBeUnused)
	}
	p.Save(ctx)
}

func (r *versionResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *versionResource) create(ctx context.Context, m *versionModel) error {
	p := &cloudstack.AddKubernetesSupportedVersionParams{}
	values.SetString(m.Number, p.SetSemanticversion)
	values.SetString(m.Name, p.SetName)
	values.SetString(m.URL, p.SetUrl)
	values.SetString(m.Checksum, p.SetChecksum)
	values.SetInt(m.MinCPU, p.SetMincpunumber)
	values.SetInt(m.MinMemory, p.SetMinmemory)
	if _, err := kit.Resolve(ctx, "zone", m.Zone, r.Client.Infrastructure.ZoneID, p.SetZoneid); err != nil {
		return err
	}
	creation, err := r.Client.Kubernetes.AddKubernetesVersion(ctx, p)
	if err != nil {
		return err
	}
	m.ID = types.StringValue(creation.ID)
	if err := r.update(ctx, &versionModel{ID: m.ID, State: types.StringValue(enabled)}, m); err != nil {
		return err
	}
	if err := r.Client.Kubernetes.AwaitKubernetesVersion(ctx, creation.ID); err != nil {
		return errs.OnAttribute("url", fmt.Errorf("the version's ISO is not ready: %w", err))
	}
	return nil
}

func (r *versionResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *versionResource) read(ctx context.Context, m *versionModel) error {
	v, err := r.Client.Kubernetes.KubernetesVersion(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(v)
	}
	return err
}

func (r *versionResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *versionResource) update(ctx context.Context, m, plan *versionModel) error {
	if !values.IsSet(plan.State) || plan.State.Equal(m.State) {
		return nil
	}
	return r.Client.Kubernetes.SetKubernetesVersionState(ctx, m.ID.ValueString(), plan.State.ValueString())
}

func (r *versionResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *versionModel) error {
		return r.Client.Kubernetes.DeleteKubernetesVersion(ctx, m.ID.ValueString())
	})
}
