package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type versionModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name      types.String `tfsdk:"name"`
	Number    types.String `tfsdk:"semantic_version"`
	URL       types.String `tfsdk:"url"`
	Checksum  types.String `tfsdk:"checksum"`
	MinCPU    types.Int64  `tfsdk:"min_cpu"`
	MinMemory types.Int64  `tfsdk:"min_memory"`
	Zone      types.String `tfsdk:"zone"`
	State     types.String `tfsdk:"state"`
	Arch      types.String `tfsdk:"arch"`
	Direct    types.Bool   `tfsdk:"direct_download"`
}

const enabled = "Enabled"

type supportedVersion = cloudstack.KubernetesSupportedVersion

var version = &lifecycle.Definition[versionModel, supportedVersion]{
	Name:   "kubernetes_version",
	Schema: versionSchema,
	Arguments: args.Join(args.All(args.Facts{Edit: args.Replaces}, "semantic_version", "min_cpu", "min_memory"), args.Table{
		"name":            {Edit: args.Replaces, Omitted: args.ServerChooses},
		"url":             {Edit: args.Replaces, Omitted: args.Planned, Unreported: true},
		"arch":            {Edit: args.Replaces, Default: types.StringValue("x86_64"), Since: "4.20"},
		"direct_download": {Edit: args.Replaces, Default: types.BoolValue(false), Since: "4.18.2"},
		"checksum":        {Edit: args.Fixed, Unreported: true},
		"zone":            {Edit: args.Decided, Default: types.StringValue(""), Irreversible: true},
		"state":           {Edit: args.InPlace, Default: types.StringValue(enabled)},
	}),
	Commands: kit.Commands{
		Create: []string{"addKubernetesSupportedVersion", "listKubernetesSupportedVersions"}, Delete: []string{"deleteKubernetesSupportedVersion"},
		Edit: map[string][]string{"updateKubernetesSupportedVersion": {"state"}},
	},
	// The ISO has most of a gigabyte, and every zone downloads it.
	Timeouts:     traits.Timeouts{Create: time.Hour},
	ReferredToAs: "Kubernetes version",
	Create:       addVersion,
	Finish:       finishVersion,
	Find: func(ctx context.Context, o *kit.Operation, m *versionModel) (*supportedVersion, error) {
		return o.Client.Kubernetes.KubernetesVersion(ctx, m.ID.ValueString())
	},
	FromAPI: (*versionModel).fromAPI,
	Complete: func(ctx context.Context, o *kit.Operation, m *versionModel, _ *supportedVersion) error {
		// 0.6.0 and 1.0.0 left no mark on an import, and a create needs a URL. Without the mark, the first URL would replace the version.
		if values.IsEmpty(m.URL) {
			private.Imported.Set(ctx, o.Private, true, o.Diagnostics)
		}
		return nil
	},
	Update: updateVersion,
	Delete: func(ctx context.Context, o *kit.Operation, m *versionModel) error {
		return o.Client.Kubernetes.DeleteKubernetesVersion(ctx, m.ID.ValueString())
	},
	Plan: planVersion,
	Users: &lifecycle.Users[versionModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *versionModel) []string {
			return o.Client.Kubernetes.KubernetesVersionUsers(ctx, m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*supportedVersion, error) {
		return o.Client.Kubernetes.SearchKubernetesVersions(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func versionSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A Kubernetes version that clusters can run. Only a root administrator can add one. " +
			"Creation waits until its ISO is ready in every enabled zone that offers it.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.OptionalComputed("The name. Defaults to `v` and the number, followed by the zone's name if there is one."),
			"semantic_version": attrs.Required("The number, such as `1.31.2`.",
				stringvalidator.RegexMatches(regexp.MustCompile(`^\d+(\.\d+){2,}$`), "must be a number such as 1.31.2, without a v")),
			"url": attrs.OptionalComputed("Where the server downloads the ISO with the binaries. Required, except for an imported version.",
				validate.NotEmpty),
			"checksum": sdkv2.Optional("The ISO's checksum, such as `{SHA-256}` and its digits."),
			"arch": attrs.OptionalComputed("The processor architecture of the binaries: `x86_64`, `aarch64` or `i686`.",
				stringvalidator.OneOf("x86_64", "aarch64", "i686", "")),
			"direct_download": attrs.OptionalComputedBool("Whether KVM hosts download the ISO themselves, without secondary storage, as an edge zone needs."),
			"min_cpu":         attrs.RequiredInt64("The fewest CPUs that a node may have; at least 2.", int64validator.AtLeast(2)),
			"min_memory":      attrs.RequiredInt64("The least memory that a node may have, in MiB; at least 2048.", int64validator.AtLeast(2048)),
			"zone": attrs.OptionalComputed("The name or ID of the zone that offers this version. If it is omitted, all zones do." +
				" Another zone forces a replacement."),
			"state": attrs.OptionalComputed("`Enabled`, or `Disabled` to bar new clusters and upgrades to it.",
				stringvalidator.OneOf(enabled, "Disabled", "")),
		},
	}
}

func (m *versionModel) fromAPI(v *supportedVersion) {
	m.ID, m.Name = types.StringValue(v.Id), types.StringValue(v.Name)
	m.Number, m.State = types.StringValue(v.Semanticversion), types.StringValue(v.State)
	m.MinCPU, m.MinMemory = types.Int64Value(int64(v.Mincpunumber)), types.Int64Value(int64(v.Minmemory))
	m.Arch, m.Direct = values.String(m.Arch, v.Arch), types.BoolValue(v.Directdownload)
	m.Zone = values.StableNameOrID(m.Zone, api.Named{ID: v.Zoneid, Name: v.Zonename})
}

func planVersion(ctx context.Context, p *planning.Planner[versionModel]) {
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "zone", Prior: p.Prior.Zone, Planned: &p.Plan.Zone, Resolve: p.Client.Infrastructure.ZoneID,
		Current: planning.Current[supportedVersion](p).Named(func(v *supportedVersion) api.Named { return api.Named{ID: v.Zoneid, Name: v.Zonename} }),
	})
	if p.Creating && p.Config.URL.IsNull() {
		p.AddError(errs.OnAttribute("url", errors.New("`url` must be set to add a version")))
	}
}

func addVersion(ctx context.Context, o *kit.Operation, m *versionModel) (*api.Creation[supportedVersion], error) {
	p := &cloudstack.AddKubernetesSupportedVersionParams{}
	values.SetString(m.Number, p.SetSemanticversion)
	values.SetString(m.Name, p.SetName)
	values.SetString(m.URL, p.SetUrl)
	values.SetString(m.Checksum, p.SetChecksum)
	values.SetString(m.Arch, p.SetArch)
	values.SetTrue(m.Direct, p.SetDirectdownload)
	values.SetInt(m.MinCPU, p.SetMincpunumber)
	values.SetInt(m.MinMemory, p.SetMinmemory)
	if _, err := kit.Resolve(ctx, "zone", m.Zone, o.Client.Infrastructure.ZoneID, p.SetZoneid); err != nil {
		return nil, err
	}
	return o.Client.Kubernetes.AddKubernetesVersion(ctx, p)
}

func finishVersion(ctx context.Context, o *kit.Operation, m, plan *versionModel, made *supportedVersion) error {
	if err := updateVersion(ctx, o, m, plan); err != nil {
		return err
	}
	made.State = cmp.Or(plan.State.ValueString(), made.State)
	if err := o.Client.Kubernetes.AwaitKubernetesVersion(ctx, made.Id); err != nil {
		return errs.OnAttribute("url", fmt.Errorf("the version's ISO is not ready: %w", err))
	}
	return nil
}

func updateVersion(ctx context.Context, o *kit.Operation, m, plan *versionModel) error {
	if !values.IsSet(plan.State) || plan.State.Equal(m.State) {
		return nil
	}
	return o.Client.Kubernetes.SetKubernetesVersionState(ctx, m.ID.ValueString(), plan.State.ValueString())
}
