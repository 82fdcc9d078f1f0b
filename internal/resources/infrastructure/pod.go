package infrastructure

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type podModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	accessModel
	Name    types.String `tfsdk:"name"`
	ZoneID  types.String `tfsdk:"zone_id"`
	State   types.String `tfsdk:"allocation_state"`
	Gateway types.String `tfsdk:"gateway"`
	Netmask types.String `tfsdk:"netmask"`
	StartIP types.String `tfsdk:"start_ip"`
	EndIP   types.String `tfsdk:"end_ip"`
}

// firstAddress reads a bound. 0.6.0 joined those of all a pod's ranges with spaces, and configurations may repeat that.
func firstAddress(joined string) string {
	first, _, _ := strings.Cut(joined, " ")
	return first
}

var pod = &lifecycle.Definition[podModel, cloudstack.Pod]{
	Name:   "pod",
	Schema: podSchema,
	Arguments: args.Join(args.All(inPlace, "name", "gateway", "netmask", "start_ip"), args.Table{
		"zone_id":          {Edit: args.FixedParent},
		accessArgument:     accessFacts,
		"allocation_state": inPlaceOr(infrastructure.Enabled),
		"end_ip":           {Edit: args.InPlace, Omitted: args.Planned},
	}),
	Commands: kit.Commands{
		Create: []string{"createPod", "listPods"}, Delete: []string{"deletePod"},
		Edit: map[string][]string{
			"updatePod":                         {"name", "allocation_state", "gateway", "netmask"},
			"updatePodManagementNetworkIpRange": {"start_ip", "end_ip"},
			"configureStorageAccess":            {accessArgument},
		},
	},
	Plan:   planPod,
	Create: createPod,
	Find: func(ctx context.Context, o *kit.Operation, m *podModel) (*cloudstack.Pod, error) {
		return o.Client.Infrastructure.Pod(ctx, m.ID.ValueString())
	},
	FromAPI: (*podModel).fromAPI,
	Update:  updatePod,
	Delete: func(ctx context.Context, o *kit.Operation, m *podModel) error {
		return evicting(ctx, o, "pod", m.ZoneID, o.Client.Infrastructure.DeletePod, m.ID)
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Pod, error) {
		return o.Client.Infrastructure.SearchPods(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func podSchema() schema.Schema {
	bound := validate.Address("must be an IPv4 address", func(value string) error {
		if parsed, _ := netip.ParseAddr(firstAddress(value)); !parsed.Is4() {
			return fmt.Errorf("%q is not an IPv4 address", value)
		}
		return nil
	})
	sameBound := modify.UseStateIfEquivalent("Only the first address counts.", func(a, b string) bool { return firstAddress(a) == firstAddress(b) })
	return schema.Schema{
		MarkdownDescription: "A pod: hosts that share a management subnet. Its further ranges, such as a `cloudstack_management_ip_range`, are left alone." +
			" It needs `gateway`, `netmask` and `start_ip`, except in an edge zone, where it has none and the server cannot edit it." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"name":             attrs.Required("Name of the pod, unique in the zone.", validate.NotEmpty),
			"zone_id":          attrs.RequiredID("The ID of the zone."),
			"allocation_state": state(""),
			accessArgument:     hostAccessGroups(inheritedAccess),
			"gateway":          attrs.Optional("The gateway of the management subnet, which must not overlap another pod's.", validate.NotEmpty, validate.IPv4),
			"netmask":          attrs.Optional("The subnet's mask.", validate.NotEmpty, validate.IPv4),
			"start_ip":         attrs.WithPlanModifiers(attrs.Optional("The first address for system VMs and routers.", validate.NotEmpty, bound), sameBound),
			"end_ip": attrs.WithPlanModifiers(attrs.OptionalComputed("The last address for system VMs and routers."+
				" Defaults to the subnet's last.", bound), sameBound),
		},
	}
}

func (m *podModel) addresses() infrastructure.AddressRange {
	return infrastructure.AddressRange{Start: firstAddress(m.StartIP.ValueString()), End: firstAddress(m.EndIP.ValueString())}
}

func (m *podModel) fromAPI(p *cloudstack.Pod) {
	m.ID, m.Name, m.ZoneID = types.StringValue(p.Id), types.StringValue(p.Name), types.StringValue(p.Zoneid)
	m.State = values.StringIgnoreCase(m.State, p.Allocationstate)
	m.readGroups(p.Storageaccessgroups)
	// A pod of an edge zone has no subnet, though the server reports a netmask.
	if p.Gateway == "" {
		return
	}
	m.Gateway, m.Netmask = values.String(m.Gateway, p.Gateway), values.String(m.Netmask, p.Netmask)
	ranges, known := append(infrastructure.PodRanges(p), infrastructure.AddressRange{}), m.addresses()
	sharesBound := func(r infrastructure.AddressRange) bool { return r.Start == known.Start || r.End == known.End }
	own := ranges[max(0, slices.IndexFunc(ranges[:len(ranges)-1], sharesBound))]
	if own != known {
		m.StartIP, m.EndIP = values.String(m.StartIP, own.Start), values.String(m.EndIP, own.End)
	}
}

// checkPodSubnet demands a subnet of every pod but one in an edge zone. A zone that this plan makes is left to the server.
func checkPodSubnet(ctx context.Context, p *planning.Planner[podModel]) error {
	config := &p.Config
	parts := map[string]types.String{"gateway": config.Gateway, "netmask": config.Netmask, "start_ip": config.StartIP}
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(parts)), func(name string) bool { return !parts[name].IsNull() })
	if len(missing) == 0 {
		return nil
	}
	if len(missing) == len(parts) && values.IsEmpty(config.EndIP) {
		if !values.IsSet(config.ZoneID) {
			return nil
		}
		if zone, err := p.Client.Infrastructure.CachedZone(ctx, config.ZoneID.ValueString()); err != nil || infrastructure.IsEdge(zone) {
			return nil //nolint:nilerr // The apply reports a zone that cannot be read.
		}
	}
	return errs.OnAttribute(missing[0], fmt.Errorf("`%s` must be set, unless the pod is in an edge zone and has no addresses at all", missing[0]))
}

func planPod(ctx context.Context, p *planning.Planner[podModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.AddError(checkPodSubnet(ctx, p)) {
		return
	}
	if p.Removed("end_ip") {
		plan.EndIP = lastAddress(plan.Gateway, plan.Netmask)
	}
	switch {
	case p.Replacing():
		p.Warn("Pod "+prior.Name.String()+" will be replaced",
			"The clusters, hosts and pools that refer to its ID will be replaced too. The server deletes only an empty pod.")
	case p.AddError(plan.holds(plan)):
	case prior.holds(plan) != nil && plan.holds(prior) != nil:
		// An error would block -replace too.
		p.Warn("Pod "+prior.Name.String()+" cannot move to another subnet",
			"Its range must fit its subnet after each step, so the apply fails unless you use -replace.")
	}
}

// holds checks a pod's range against this one's subnet.
func (m *podModel) holds(other *podModel) error {
	return checkRange(m.Gateway, m.Netmask, other.StartIP, other.EndIP)
}

func createPod(ctx context.Context, o *kit.Operation, m *podModel) (*api.Creation[cloudstack.Pod], error) {
	p := &cloudstack.CreatePodParams{}
	p.SetName(m.Name.ValueString())
	p.SetZoneid(m.ZoneID.ValueString())
	values.SetString(m.Gateway, p.SetGateway)
	values.SetString(m.Netmask, p.SetNetmask)
	values.SetNonEmpty(m.addresses().Start, p.SetStartip)
	m.setGroups(p.SetStorageaccessgroups)
	values.SetNonEmpty(m.addresses().End, p.SetEndip)
	setState(m.State, p.SetAllocationstate)
	creation, err := o.Client.Infrastructure.CreatePod(ctx, p)
	return thenEnableIfDue(ctx, o, m.ZoneID.ValueString(), creation, lifecycle.AdviseImport("name", err))
}

func updatePod(ctx context.Context, o *kit.Operation, m, plan *podModel) error {
	if err := m.updateGroups(ctx, o, placeOf(infrastructure.PodLevel, m.ID), &plan.accessModel); err != nil {
		return err
	}
	edit := func() error {
		var edits values.Changes
		p := &cloudstack.UpdatePodParams{}
		p.SetId(m.ID.ValueString())
		edits.String(m.Name, plan.Name, p.SetName)
		edits.String(m.Gateway, plan.Gateway, p.SetGateway)
		edits.String(m.Netmask, plan.Netmask, p.SetNetmask)
		if editState(&edits, m.State, plan.State, p.SetAllocationstate); !edits.Any {
			return nil
		}
		return o.Client.Infrastructure.UpdatePod(ctx, p)
	}
	move := func() error {
		if m.addresses() == plan.addresses() {
			return nil
		}
		err := o.Client.Infrastructure.MovePodRange(ctx, m.ID.ValueString(), m.addresses(), plan.addresses())
		if err == nil {
			m.StartIP, m.EndIP = plan.StartIP, plan.EndIP
		}
		return err
	}
	// The range must fit the subnet after each step.
	first, second := edit, move
	if m.holds(plan) == nil {
		first, second = move, edit
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}
