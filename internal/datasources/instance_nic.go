package datasources

import (
	"cmp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/instance"
)

type nic = cloudstack.Nic

var nicFields = []lookup.Field[nic]{
	lookup.String("id", "ID of the NIC.", func(n *nic) string { return n.Id }),
	lookup.String("network_id", "The ID of the network.", func(n *nic) string { return n.Networkid }),
	lookup.String("ip_address", "The IPv4 address.", func(n *nic) string { return n.Ipaddress }),
	lookup.String("ip6_address", "The IPv6 address.", func(n *nic) string { return n.Ip6address }),
	lookup.String("mac_address", "The MAC address.", func(n *nic) string { return n.Macaddress }),
	lookup.Bool("is_default", "Whether the default route uses it.", func(n *nic) bool { return n.Isdefault }),
}

func (m *foundInstance) defaultNIC() *nic {
	return cmp.Or(instance.DefaultNIC(m.VirtualMachine), &nic{})
}

func (m *foundInstance) firstAddress() string {
	if len(m.Nic) == 0 {
		return ""
	}
	return m.Nic[0].Ipaddress
}

// nicBlock is 0.6.0's, and is both an argument and a result.
var nicBlock = &lookup.Block[foundInstance]{
	Name: "nic", Argument: "ip_address", Reported: (*foundInstance).firstAddress,
	Schema: schema.ListNestedBlock{
		MarkdownDescription: "Finds the instance by the address of its first NIC, and reports that address. Filters then only" +
			" choose among the instances that have it. `nics` reports every NIC.",
		Validators: []validator.List{listvalidator.SizeAtMost(1)},
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"ip_address": schema.StringAttribute{
				MarkdownDescription: "The IPv4 address.", Optional: true, Computed: true, Validators: []validator.String{validate.NotEmpty},
			},
		}},
	},
}
