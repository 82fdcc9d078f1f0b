package functions

import (
	"context"
	"fmt"
	"net"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// longestPrefix leaves room for a gateway and one more host.
const longestPrefix = 30

type ipRangeFunction struct{}

// NewIPRange returns the ip_range function.
func NewIPRange() function.Function {
	return ipRangeFunction{}
}

type ipRange struct {
	Gateway string `tfsdk:"gateway"`
	Netmask string `tfsdk:"netmask"`
	StartIP string `tfsdk:"start_ip"`
	EndIP   string `tfsdk:"end_ip"`
}

func (ipRangeFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "ip_range"
}

func (ipRangeFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "The gateway, netmask and address range of a CIDR",
		MarkdownDescription: "Returns what networks, pods and VLAN ranges ask for in place of a CIDR: `gateway` (the first host)," +
			" `netmask`, `start_ip` (the second host) and `end_ip` (the last host).",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "cidr", MarkdownDescription: "An IPv4 CIDR no smaller than a `/30`. Its host bits are ignored."},
		},
		Return: function.ObjectReturn{AttributeTypes: map[string]attr.Type{
			"gateway": types.StringType, "netmask": types.StringType, "start_ip": types.StringType, "end_ip": types.StringType,
		}},
	}
}

func (ipRangeFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var cidr string
	if resp.Error = req.Arguments.Get(ctx, &cidr); resp.Error != nil {
		return
	}
	hosts, err := rangeOf(cidr)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, hosts)
}

func rangeOf(cidr string) (ipRange, error) {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil || !prefix.Addr().Is4() {
		return ipRange{}, fmt.Errorf("%q is not an IPv4 CIDR such as 10.0.0.0/24", cidr)
	}
	if prefix.Bits() > longestPrefix {
		return ipRange{}, fmt.Errorf("%s has no room for a gateway and a host; the smallest range is a /%d", cidr, longestPrefix)
	}
	network, mask := prefix.Masked().Addr(), net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())
	broadcast := network.As4()
	for i := range broadcast {
		broadcast[i] |= ^mask[i]
	}
	return ipRange{
		Gateway: network.Next().String(), Netmask: net.IP(mask).String(),
		StartIP: network.Next().Next().String(), EndIP: netip.AddrFrom4(broadcast).Prev().String(),
	}, nil
}
