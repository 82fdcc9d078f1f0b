package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

func newPortForward() *listResource[forwardBlock] {
	return &listResource[forwardBlock]{
		Resource: lifecycle.Resource{Name: "port_forward"}, listCommand: "listPortForwardingRules", tagKind: "PortForwardingRule",
		commands: commandsNamed("PortForwardingRule", true),
		parents:  (*rules.Client).AddressesForRules, narrows: listing.WithinZone,
		open: (*rules.Client).PortForwards, claims: catalog.ForwardClaims, refuseNew: forwardBlock.checkNew, refuseUnsupported: checkNewFilters,
		describe: func(rules []rulelist.Rule, former forwardBlock) []forwardBlock {
			return mapped(rules, former.successor)
		},
		revert: reopenForwards,
		layout: layout{
			description: "Forwards ports of a public IP address to instances. It never opens the firewall: use `cloudstack_firewall`," +
				" or an ACL in a VPC. A forward's instance, guest address, private ports and sources change in place.",
			parent: "ip_address_id", owner: "public IP address", hasManaged: true,
			blockName: "forward", blockDescription: "A port, or a range of ports, to forward.",
			blockAttributes: map[string]schema.Attribute{
				"protocol":        attrs.Required("`tcp` or `udp`.", oneOf(rulelist.TCP, rulelist.UDP)),
				"public_port":     requiredNumber("The port of the public IP address, or the first of a range.", 1, rulelist.MaxPort),
				"public_end_port": optionalNumber("The last public port of a range.", 0, rulelist.MaxPort),
				"private_port":    requiredNumber("The port of the instance, or the first of a range.", 1, rulelist.MaxPort),
				"private_end_port": optionalNumber("The last private port of a range. A new forward's two ranges must be the same ports; an edit"+
					" may shift the private one, but not change its length.", 0, rulelist.MaxPort),
				"virtual_machine_id": attrs.Required("The ID of the instance.", validate.NotEmpty, validate.ID),
				"vm_guest_ip":        optionalText("The instance's address to forward to. Defaults to its primary one in the public IP address's network.", validate.IPv4),
				"cidr_list": optionalStrings("The sources that may connect, for an address of a VPC. Needs CloudStack 4.20.1. Removing it opens the forward to all"+
					" that the tier's ACL admits. As long as it has never been set, a filter that was added outside Terraform is left alone.", validate.CIDR),
				"uuid": schema.StringAttribute{MarkdownDescription: "The ID of the forward.", Computed: true},
			},
		},
	}
}

type forwardBlock struct {
	Protocol       types.String `tfsdk:"protocol"`
	PublicPort     types.Int64  `tfsdk:"public_port"`
	PublicEndPort  types.Int64  `tfsdk:"public_end_port"`
	PrivatePort    types.Int64  `tfsdk:"private_port"`
	PrivateEndPort types.Int64  `tfsdk:"private_end_port"`
	InstanceID     types.String `tfsdk:"virtual_machine_id"`
	GuestIP        types.String `tfsdk:"vm_guest_ip"`
	Sources        types.List   `tfsdk:"cidr_list"`
	UUID           types.String `tfsdk:"uuid"`
}

// successor describes a rule that this block, which may be the zero block, stood for. It has no sources if the block left them to the server.
func (b forwardBlock) successor(rule rulelist.Rule) forwardBlock {
	sources := rulelist.SplitCIDRs(rule.Target.Filter())
	if values.IsSet(b.Protocol) && values.IsEmpty(b.Sources) {
		sources = nil
	}
	b = forwardBlock{
		Sources:  listOf(sources...),
		Protocol: types.StringValue(rule.Protocol), PublicPort: number(rule.Ports.First), PrivatePort: number(rule.Target.Ports.First),
		InstanceID: types.StringValue(rule.Target.InstanceID), GuestIP: types.StringValue(rule.Target.GuestIP), UUID: types.StringValue(rule.ID),
	}
	if rule.Ports.Last != rule.Ports.First {
		b.PublicEndPort, b.PrivateEndPort = number(rule.Ports.Last), number(rule.Target.Ports.Last)
	}
	return b
}

// reopenForwards asks for no filter on the ports whose block has lost its sources.
func reopenForwards(prior, want []rulelist.Rule) {
	filtered := map[rulelist.Traffic]bool{}
	for _, rule := range prior {
		filtered[rule.Traffic] = rule.Target.Filter() != ""
	}
	for i, rule := range want {
		if rule.Target.Sources == "" && filtered[rule.Traffic] {
			want[i].Target.Sources = rulelist.Anywhere
		}
	}
}

// span treats a last port of 0 as omitted, as 0.6.0 did.
func span(first, last types.Int64) rulelist.Ports {
	return rulelist.PortRange(int(first.ValueInt64()), int(cmp.Or(last.ValueInt64(), first.ValueInt64())))
}

func (b forwardBlock) entries() []entry {
	return []entry{{Rule: rulelist.Rule{
		ID:      b.UUID.ValueString(),
		Traffic: rulelist.Traffic{Protocol: strings.ToLower(b.Protocol.ValueString()), Ports: span(b.PublicPort, b.PublicEndPort)},
		Target: rulelist.Target{
			InstanceID: b.InstanceID.ValueString(), GuestIP: b.GuestIP.ValueString(), Ports: span(b.PrivatePort, b.PrivateEndPort),
			Sources: rulelist.JoinSources(values.ToSlice(b.Sources)),
		},
	}}}
}

func (b forwardBlock) ids() []string {
	return []string{b.UUID.ValueString()}
}

func (b forwardBlock) planned() forwardBlock {
	b.UUID = types.StringUnknown()
	return b
}

func (b forwardBlock) recorded(rules []rulelist.Rule) forwardBlock {
	b.UUID = types.StringValue(rules[0].ID)
	return b
}

func (b forwardBlock) check() (string, error) {
	public, private := span(b.PublicPort, b.PublicEndPort), span(b.PrivatePort, b.PrivateEndPort)
	if public.Last < public.First || public.Last-public.First != private.Last-private.First {
		return "", fmt.Errorf("the public ports %s and the private ports %s must be rising ranges of one length", public, private)
	}
	return "", nil
}

// checkNew lets a shifted range pass if a forward has its public ports already, since that is edited in place.
func (b forwardBlock) checkNew(editable func() []rulelist.Rule) error {
	if b.Protocol.IsUnknown() || slices.ContainsFunc([]types.Int64{b.PublicPort, b.PublicEndPort, b.PrivatePort, b.PrivateEndPort}, types.Int64.IsUnknown) {
		return nil
	}
	rule := b.entries()[0].Rule
	err := rules.CheckNewForward(rule)
	if err != nil && slices.ContainsFunc(editable(), func(held rulelist.Rule) bool { return held.Traffic == rule.Traffic }) {
		return nil
	}
	return err
}

// checkNewFilters asks nothing of the server for a filter that has been applied.
func checkNewFilters(ctx context.Context, c *rules.Client, m *model, config, prior []forwardBlock) error {
	isNew := func(b forwardBlock) bool {
		return values.IsSet(b.Sources) && !slices.ContainsFunc(prior, func(held forwardBlock) bool { return held.Sources.Equal(b.Sources) })
	}
	if !slices.ContainsFunc(config, isNew) {
		return nil
	}
	return c.CheckForwardFilters(ctx, m.Project.ValueString(), m.Parent.ValueString())
}
