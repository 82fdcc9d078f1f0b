package offering

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type systemModel struct {
	compute
	Kind        types.String `tfsdk:"system_vm_type"`
	CPUs        types.Int64  `tfsdk:"cpu_number"`
	Speed       types.Int64  `tfsdk:"cpu_speed"`
	Memory      types.Int64  `tfsdk:"memory"`
	StorageType types.String `tfsdk:"storage_type"`
	NetworkRate types.Int64  `tfsdk:"network_rate"`
	StorageTags types.String `tfsdk:"storage_tags"`
	DomainIDs   types.Set    `tfsdk:"domain_ids"`
}

const routerKind = "domainrouter"

var systemOffering = &lifecycle.Definition[systemModel, cloudstack.ServiceOffering]{
	Name:   "system_service_offering",
	Schema: systemSchema,
	Arguments: args.Join(nameArguments, args.All(inPlace, "host_tags", "storage_tags", "domain_ids"),
		args.All(replaces, "system_vm_type", "cpu_number", "cpu_speed", "memory", "network_rate", "offer_ha", "limit_cpu_use"),
		args.Table{"storage_type": {Edit: args.Replaces, Default: types.StringValue("shared")}}),
	Commands: commandsOf("ServiceOffering", "host_tags", "storage_tags", "domain_ids"),
	Plan: func(ctx context.Context, p *planning.Planner[systemModel]) {
		plan := &p.Plan
		p.AddError(plan.checkHA(plan.StorageType))
		if plan.NetworkRate.ValueInt64() > 0 && values.IsSet(plan.Kind) && !strings.EqualFold(plan.Kind.ValueString(), routerKind) {
			p.AddError(errs.OnAttribute("network_rate", errors.New("only an offering for `"+routerKind+"` takes a `network_rate`")))
		}
		if p.Creating && p.Client.BelowRootAdmin(ctx) {
			p.AddError(errors.New("only a root administrator may manage system offerings"))
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *systemModel) (*api.Creation[cloudstack.ServiceOffering], error) {
		p := m.request()
		p.SetSystemvmtype(strings.ToLower(m.Kind.ValueString()))
		values.SetInt(m.CPUs, p.SetCpunumber)
		values.SetInt(m.Speed, p.SetCpuspeed)
		values.SetInt(m.Memory, p.SetMemory)
		values.SetNonEmpty(strings.ToLower(m.StorageType.ValueString()), p.SetStoragetype)
		values.SetInt(values.NonZero(m.NetworkRate), p.SetNetworkrate)
		values.SetString(m.StorageTags, p.SetTags)
		setIDs(m.DomainIDs, p.SetDomainid)
		return o.Client.Offerings.CreateSystemOffering(ctx, p)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *systemModel) (*cloudstack.ServiceOffering, error) {
		return o.Client.Offerings.SystemOffering(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *systemModel, o *cloudstack.ServiceOffering) {
		m.fromAPI(o)
		m.Kind, m.StorageType = values.StringIgnoreCase(m.Kind, o.Systemvmtype), values.StringIgnoreCase(m.StorageType, o.Storagetype)
		m.CPUs, m.Speed, m.Memory = values.Int64(m.CPUs, o.Cpunumber), values.Int64(m.Speed, o.Cpuspeed), values.Int64(m.Memory, o.Memory)
		m.NetworkRate, m.StorageTags = values.Int64(m.NetworkRate, o.Networkrate), values.CommaList(m.StorageTags, o.Storagetags)
		m.DomainIDs = values.StringSet(m.DomainIDs, values.SplitList(o.Domainid))
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *systemModel) error {
		p, edits := m.change(&plan.compute)
		edits.String(m.StorageTags, plan.StorageTags, p.SetStoragetags)
		if editScope(&edits, m.DomainIDs, plan.DomainIDs, allDomains, p.SetDomainid); !edits.Any {
			return nil
		}
		return o.Client.Offerings.UpdateSystemOffering(ctx, p)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *systemModel) error {
		return o.Client.Offerings.DeleteSystemOffering(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ServiceOffering, error) {
		return o.Client.Offerings.SearchSystemOfferings(ctx, s)
	},
}

func systemSchema() schema.Schema {
	own := map[string]schema.Attribute{
		"system_vm_type": attrs.OneOf("What the offering is for: `domainrouter`, `consoleproxy` or `secondarystoragevm`.",
			routerKind, "consoleproxy", "secondarystoragevm"),
		"storage_type": attrs.OptionalWord(storageTypeText, "shared", "local"),
		"network_rate": attrs.OptionalInt64("The limit on a router's traffic in Mbit/s.", notNegative),
		"host_tags":    attrs.CommaList("The tags that a host must have, joined by commas."),
		"storage_tags": attrs.CommaList(storageTagsText),
		"domain_ids":   attrs.OptionalSet(domainsText, validate.ID),
	}
	for _, name := range []string{"cpu_number", "cpu_speed", "memory"} {
		own[name] = attrs.RequiredInt64(sizeTexts[name], int64validator.AtLeast(1))
	}
	return offeringSchema("A system offering, which sizes virtual routers, console proxies or secondary storage VMs."+withdrawn, computeAttributes(), own)
}
