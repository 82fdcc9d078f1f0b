package vpn_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/vpn"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, vpn.Domain, definitions.Exceptions{
		"remote_access_vpn": {definitions.Owner: "CreateRemoteAccessVpnCmd takes an account, but gives the VPN to the owner of the address"},
	})
}
