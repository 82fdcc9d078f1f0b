package network

import (
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// terminatesTLS is the one protocol that takes a certificate.
const terminatesTLS = "ssl"

type balancerModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TagsModel
	traits.TimeoutsModel
	Name          types.String `tfsdk:"name"`
	Description   types.String `tfsdk:"description"`
	AddressID     types.String `tfsdk:"ip_address_id"`
	NetworkID     types.String `tfsdk:"network_id"`
	Algorithm     types.String `tfsdk:"algorithm"`
	Protocol      types.String `tfsdk:"protocol"`
	PublicPort    types.Int64  `tfsdk:"public_port"`
	PrivatePort   types.Int64  `tfsdk:"private_port"`
	Sources       types.Set    `tfsdk:"cidrlist"`
	Members       types.Set    `tfsdk:"member_ids"`
	MemberIPs     types.Map    `tfsdk:"member_ips"`
	CertificateID types.String `tfsdk:"certificate_id"`
	Stickiness    types.List   `tfsdk:"stickiness"`
}

func balancerSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A rule that spreads one port of a public IP address over instances. It does not open the firewall:" +
			" that takes a `cloudstack_firewall`, or in a VPC an ACL rule.",
		Attributes: map[string]schema.Attribute{
			"name":          attrs.Required("Name of the rule.", validate.NotEmpty),
			"description":   attrs.OptionalComputed("Description of the rule."),
			"ip_address_id": attrs.RequiredID("The ID of the public IP address."),
			"network_id": attrs.OptionalComputed("The ID of the members' network. It is needed for an address of a VPC."+
				" Otherwise it defaults to the address's network.", validate.ID),
			"algorithm": algorithmAttribute(),
			"protocol": attrs.WithPlanModifiers(attrs.OptionalComputed("`tcp`, `udp`, `tcp-proxy`, `http` or `ssl`, as far as the network's balancer"+
				" supports them. A rule that was created outside Terraform without a protocol reports none until its first edit.",
				stringvalidator.OneOfCaseInsensitive("tcp", "udp", "tcp-proxy", "http", terminatesTLS, "")), modify.IgnoreCase),
			"public_port":  attrs.RequiredPort("The port on the public IP address."),
			"private_port": attrs.RequiredPort("The port on the members."),
			"cidrlist": schema.SetAttribute{
				MarkdownDescription: "The sources that may connect. Defaults to all. It changes in place from CloudStack 4.22. On an older server," +
					" or one that does not tell its release, changing it forces a replacement.",
				ElementType: types.StringType, Optional: true, Computed: true,
				Validators:    []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(validate.NotEmpty, validate.CIDR)},
				PlanModifiers: []planmodifier.Set{modify.NullIfOmitted},
			},
			"member_ids": attrs.IDs("The IDs of the instances. New members join before old ones leave. Give `[]` to leave the members to an autoscale group."),
			"member_ips": attrs.OptionalMap("The secondary addresses at which members get the traffic, by the IDs in `member_ids`. The other members get it at"+
				" their primary address. As long as it has never been set, addresses that were chosen outside Terraform are left alone.",
				mapvalidator.NoNullValues(), mapvalidator.ValueStringsAre(validate.NotEmpty, validate.IPv4)),
			"certificate_id": sdkv2.Optional("The ID of the TLS certificate, for the protocol `ssl`. The network's load balancer must be able to terminate TLS."+
				" A virtual router can do that from CloudStack 4.22.", validate.ID),
		},
		Blocks: map[string]schema.Block{"stickiness": stickinessBlock()},
	}
}

func algorithmAttribute() schema.StringAttribute {
	return attrs.OneOf("How a member is picked: `roundrobin`, `leastconn` or `source`.", "roundrobin", "leastconn", "source")
}

func (m *balancerModel) fromAPI(rule *cloudstack.LoadBalancerRule) {
	m.ID, m.Name, m.Description = types.StringValue(rule.Id), types.StringValue(rule.Name), values.String(m.Description, rule.Description)
	m.AddressID, m.NetworkID = types.StringValue(rule.Publicipid), values.String(m.NetworkID, rule.Networkid)
	m.Algorithm, m.Protocol = values.StringIgnoreCase(m.Algorithm, rule.Algorithm), values.StringIgnoreCase(m.Protocol, rule.Protocol)
	m.PublicPort, m.PrivatePort = portNumber(rule.Publicport), portNumber(rule.Privateport)
	if sources := rulelist.SplitCIDRs(rule.Cidrlist); !sameSources(values.ToSlice(m.Sources), sources) {
		m.Sources = values.StringSet(m.Sources, sources)
	}
}

func portNumber(reported string) types.Int64 {
	number, err := strconv.ParseInt(reported, 10, 64)
	if err != nil {
		return types.Int64Null()
	}
	return types.Int64Value(number)
}

// sameSources compares lists of CIDRs by what they admit.
func sameSources(a, b []string) bool {
	return rulelist.SameCIDRs(orAnywhere(a), orAnywhere(b))
}

// orAnywhere spells out an empty list, which admits all.
func orAnywhere(cidrs []string) []string {
	if len(cidrs) == 0 {
		return []string{rulelist.Anywhere}
	}
	return cidrs
}
