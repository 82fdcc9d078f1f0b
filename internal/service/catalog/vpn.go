package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var (
	RemoteAccessVPNs = api.Finder[cloudstack.RemoteAccessVpn]{
		Kind: "remote access VPN", List: api.Read(api.SDK.VPN.ListRemoteAccessVpns, &cloudstack.ListRemoteAccessVpnsParams{}),
	}
	VpnUsers = api.Finder[cloudstack.VpnUser]{Kind: "VPN user", List: api.Read(api.SDK.VPN.ListVpnUsers, &cloudstack.ListVpnUsersParams{})}
)
