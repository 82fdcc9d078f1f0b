package network

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// routerStart is how long to wait for a job that may deploy routers, and first copy their template.
const routerStart = 30 * time.Minute

var dnsArguments = []string{"dns1", "dns2", "ip6_dns1", "ip6_dns2"}

// dnsModel is embedded by the network and the VPC.
type dnsModel struct {
	DNS1    types.String `tfsdk:"dns1"`
	DNS2    types.String `tfsdk:"dns2"`
	IP6DNS1 types.String `tfsdk:"ip6_dns1"`
	IP6DNS2 types.String `tfsdk:"ip6_dns2"`
}

// dnsParams is the SDK's parameters of a command that takes DNS servers.
type dnsParams interface {
	SetDns1(string)
	SetDns2(string)
	SetIp6dns1(string)
	SetIp6dns2(string)
}

// dnsAttributes leaves servers that were never configured alone, since a reply does not tell a network's own from those that it inherits.
func dnsAttributes(note string) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{}
	for prefix, family := range map[string]struct {
		name  string
		valid validator.String
	}{"": {"IPv4", validate.IPv4}, "ip6_": {"IPv6", validate.IPv6}} {
		server := func(description string, validators ...validator.String) schema.StringAttribute {
			attribute := attrs.Computed(description + note)
			attribute.Optional, attribute.Validators = true, append(validators, family.valid)
			return attrs.WithPlanModifiers(attribute, keepSameAddress)
		}
		attributes[prefix+"dns1"] = server("The first " + family.name + " DNS server. Without one, the zone's are used.")
		attributes[prefix+"dns2"] = server("The second "+family.name+" DNS server, or `\"\"` for none.",
			stringvalidator.AlsoRequires(path.MatchRoot(prefix+"dns1")))
	}
	return attributes
}

func (m *dnsModel) readDNS(dns1, dns2, ip6DNS1, ip6DNS2 string) {
	m.DNS1, m.DNS2 = addressAsWritten(m.DNS1, dns1), addressAsWritten(m.DNS2, dns2)
	m.IP6DNS1, m.IP6DNS2 = addressAsWritten(m.IP6DNS1, ip6DNS1), addressAsWritten(m.IP6DNS2, ip6DNS2)
}

func (m *dnsModel) set(p dnsParams) {
	values.SetString(m.DNS1, p.SetDns1)
	values.SetString(m.DNS2, p.SetDns2)
	values.SetString(m.IP6DNS1, p.SetIp6dns1)
	values.SetString(m.IP6DNS2, p.SetIp6dns2)
}

// edit sends a family's pair whole if either differs, so that an inherited second server does not vanish unasked.
func (m *dnsModel) edit(prior dnsModel, p dnsParams, edits *values.Changes) {
	if values.HasChange(prior.DNS1, m.DNS1) || values.HasChange(prior.DNS2, m.DNS2) {
		edits.Any = true
		p.SetDns1(m.DNS1.ValueString())
		p.SetDns2(m.DNS2.ValueString())
	}
	if values.HasChange(prior.IP6DNS1, m.IP6DNS1) || values.HasChange(prior.IP6DNS2, m.IP6DNS2) {
		edits.Any = true
		p.SetIp6dns1(m.IP6DNS1.ValueString())
		p.SetIp6dns2(m.IP6DNS2.ValueString())
	}
}

// dropRemoved leaves to the server what has left the configuration. Without a first server, a second is inherited too.
func (m *dnsModel) dropRemoved(removed func(argument string) bool) {
	for prefix, pair := range map[string][2]*types.String{"": {&m.DNS1, &m.DNS2}, "ip6_": {&m.IP6DNS1, &m.IP6DNS2}} {
		if removed(prefix + "dns1") {
			*pair[0], *pair[1] = types.StringUnknown(), types.StringUnknown()
		} else if removed(prefix+"dns2") && values.IsSet(*pair[1]) {
			*pair[1] = types.StringUnknown()
		}
	}
}

// keepIfEmpty treats a family as omitted if its first server is "", since a reply shows the inherited ones in its place.
func (m *dnsModel) keepIfEmpty(prior dnsModel) {
	empty := types.StringValue("")
	if m.DNS1.Equal(empty) && values.IsSet(prior.DNS1) {
		m.DNS1, m.DNS2 = prior.DNS1, values.Coalesce(prior.DNS2, m.DNS2)
	}
	if m.IP6DNS1.Equal(empty) && values.IsSet(prior.IP6DNS1) {
		m.IP6DNS1, m.IP6DNS2 = prior.IP6DNS1, values.Coalesce(prior.IP6DNS2, m.IP6DNS2)
	}
}

// first names the first argument that is given, if any.
func (m *dnsModel) first() string {
	for _, server := range []argument{{"dns1", m.DNS1}, {"ip6_dns1", m.IP6DNS1}} {
		if !values.IsEmpty(server.value) {
			return server.name
		}
	}
	return ""
}

func mtuAttribute(description string) schema.Int64Attribute {
	return attrs.OptionalComputedInt64(description+" CloudStack lowers it to the zone's limit, and ignores it unless the setting"+
		" `allow.end.users.to.specify.vr.mtu` is on. That setting is off by default."+
		" If the network ends up with another MTU, the apply says so.", int64validator.AtLeast(68))
}

// reportedMTU is null for an object that has none.
func reportedMTU(mtu int) types.Int64 {
	return values.NonZero(types.Int64Value(int64(mtu)))
}

func restartRequired() schema.BoolAttribute {
	return attrs.ComputedBool("Whether the server has marked it as needing a restart, such as after a change that did not reach its router.")
}
