package network

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Neither the simulator nor a test server has NSX or Netris, so the offerings are given here.
func TestWhoPicksTheSubnetUnderNSXAndNetris(t *testing.T) {
	for _, test := range []struct {
		provider        string
		vpc, takesASize bool
	}{{"VirtualRouter", false, true}, {"Nsx", false, false}, {"Netris", false, false}, {"Nsx", true, false}, {"Netris", true, true}} {
		offered := networkRouting(&cloudstack.NetworkOffering{Networkmode: routedMode, Service: []cloudstack.NetworkOfferingServiceInternal{
			{Name: "Gateway", Provider: []cloudstack.NetworkOfferingServiceInternalProvider{{Name: test.provider}}},
		}})
		if test.vpc {
			offered = vpcRouting(&cloudstack.VPCOffering{Networkmode: routedMode, Service: []cloudstack.VPCOfferingService{
				{Name: "Gateway", Provider: []cloudstack.VPCOfferingServiceProvider{{Name: test.provider}}},
			}})
		}
		bySize := offered.check(t.Context(), nil, types.StringNull(), types.Int64Value(24))
		if (bySize == nil) != test.takesASize || bySize != nil && !strings.Contains(bySize.Error(), "set `cidr` instead") {
			t.Errorf("%+v: a size gives %v", test, bySize)
		}
		if byNeither := offered.check(t.Context(), nil, types.StringNull(), types.Int64Null()); (byNeither != nil) != test.takesASize {
			t.Errorf("%+v: no size gives %v", test, byNeither)
		}
	}
}
