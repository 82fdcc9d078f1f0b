package datasources

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type nic = cloudstack.Nic

var nicFields = []field[nic]{
	text("id", "The ID.", func(n *nic) string { return n.Id }),
	text("network_id", "The ID of the network.", func(n *nic) string { return n.Networkid }),
	text("ip_address", "The IPv4 address.", func(n *nic) string { return n.Ipaddress }),
	text("ip6_address", "The IPv6 address.", func(n *nic) string { return n.Ip6address }),
	text("mac_address", "The MAC address.", func(n *nic) string { return n.Macaddress }),
	flag("is_default", "Whether the default route uses it.", func(n *nic) bool { return n.Isdefault }),
}

func (m *machine) defaultNIC() *nic {
	return cmp.Or(service.DefaultNIC(m.VirtualMachine), &nic{})
}

func (m *machine) firstAddress() string {
	if len(m.Nic) == 0 {
		return ""
	}
	return m.Nic[0].Ipaddress
}

type nicBlock struct {
	IPAddress types.String `tfsdk:"ip_address"`
}

// instanceSource adds the nic block of 0.6.0, which is both an argument and a result.
type instanceSource struct{ *single[machine] }

func (d instanceSource) Schema(ctx context.Context, req datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	d.single.Schema(ctx, req, resp)
	resp.Schema.Blocks["nic"] = schema.ListNestedBlock{
		MarkdownDescription: "Finds the machine by the address of its first interface, and reports that address. Filters then only" +
			" choose among the machines that have it. `nics` reports every interface.",
		Validators: []validator.List{listvalidator.SizeAtMost(1)},
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"ip_address": schema.StringAttribute{
				MarkdownDescription: "The IPv4 address.", Optional: true, Computed: true, Validators: []validator.String{kit.NotEmpty},
			},
		}},
	}
}

func (d instanceSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	if m := d.read(ctx, req, resp); m != nil {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("nic"), []nicBlock{{types.StringValue(m.firstAddress())}})...)
	}
}
