package vpn

import (
	"cmp"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

// customerGateway is the far end of a tunnel.
type customerGateway struct {
	cloud.Record
	peerFields
	subnets []netip.Prefix
}

// peerFields stand in the replies of both a customer gateway and its connections, the key in clear.
type peerFields struct {
	Gateway     string `json:"gateway"`
	CIDRList    string `json:"cidrlist"`
	Key         string `json:"ipsecpsk"`
	IKEPolicy   string `json:"ikepolicy"`
	ESPPolicy   string `json:"esppolicy"`
	IKELifetime int    `json:"ikelifetime"`
	ESPLifetime int    `json:"esplifetime"`
	IKEVersion  string `json:"ikeversion"`
	DPD         bool   `json:"dpd"`
	ForceEncap  bool   `json:"forceencap"`
	Split       bool   `json:"splitconnections"`
}

var customerGateways = cloud.NewTable[*customerGateway](&cloud.Kind{Name: "customergateway", Noun: "customer gateway", KeepsRow: true, MissedByJob: true})

const maxLifetime, maxSubnets = 86400, 10

const cipherAndHash, group = `(3des|aes(128|192|256))-(md5|sha(1|256|384|512))`, `;modp(1024|1536|2048|3072|4096|6144|8192)`

var (
	ikePolicy = regexp.MustCompile(`^(` + cipherAndHash + group + `(,|$))+$`)
	espPolicy = regexp.MustCompile(`^(` + cipherAndHash + `(` + group + `)?(,|$))+$`)
)

func customerGatewayPart() cloud.Part {
	const params = cloud.AccountParams + `name gateway! cidrlist! ipsecpsk! ikepolicy! esppolicy! ikelifetime:int esplifetime:int dpd:bool
		forceencap:bool ikeversion@4.15.1 splitconnections:bool@4.15.1 `
	return cloud.Part{
		Kinds: []*cloud.Kind{customerGateways.Kind},
		Commands: []cloud.Command{
			// Only the job makes the row, so the first reply has no ID.
			{Name: "createVpnCustomerGateway", Class: "vpn.CreateVpnCustomerGatewayCmd", Params: params + "projectid:project@4.6", Run: createCustomerGateway},
			{Name: "updateVpnCustomerGateway", Class: "vpn.UpdateVpnCustomerGatewayCmd", Params: params + "id:customergateway!", Run: updateCustomerGateway},
			{Name: "deleteVpnCustomerGateway", Class: "vpn.DeleteVpnCustomerGatewayCmd", Params: "id:customergateway!", Run: deleteCustomerGateway},
			{Name: "listVpnCustomerGateways", Params: cloud.ScopeParams + "id:customergateway", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*customerGateway, customerGatewayReply]{
					Key: "vpncustomergateway", Rows: cloud.NewestFirst(customerGateways.All(r)), Reply: (*customerGateway).reply, Scope: cloud.ByOwner,
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listVpnCustomerGateways": reflect.TypeFor[customerGatewayReply]()},
	}
}

type customerGatewayReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	peerFields
}

func (g *customerGateway) reply() customerGatewayReply {
	return customerGatewayReply{g.Identity(), identity.FieldsWithAccount(g.Owner), g.peerFields}
}

// configure resets whatever the request omits, in an update too.
func (g *customerGateway) configure(r *cloud.Request) error {
	name := cmp.Or(r.Text("name"), "VPN-"+r.Text("gateway"))
	peer := peerFields{
		r.Text("gateway"), r.Text("cidrlist"), r.Text("ipsecpsk"), r.Text("ikepolicy"), r.Text("esppolicy"), r.IntegerOr("ikelifetime", maxLifetime),
		r.IntegerOr("esplifetime", 3600), cmp.Or(r.Text("ikeversion"), "ike"), r.Flag("dpd"), r.Flag("forceencap"), r.Flag("splitconnections"),
	}
	subnets, err := peerSubnets(r.List("cidrlist"))
	switch twin := customerGateways.Named(r, g.Owner, name); {
	case err != nil:
		return err
	case !ikePolicy.MatchString(peer.IKEPolicy):
		return cloud.Invalid("The customer gateway IKE policy %s is invalid!  Verify the required Diffie Hellman (DH) group is specified.", peer.IKEPolicy)
	case !espPolicy.MatchString(peer.ESPPolicy):
		return cloud.Invalid("The customer gateway ESP policy %s is invalid!", peer.ESPPolicy)
	case max(peer.IKELifetime, peer.ESPLifetime) > maxLifetime:
		return cloud.Invalid("The lifetime %d of vpn connection is invalid!", max(peer.IKELifetime, peer.ESPLifetime))
	case twin != nil && twin != g:
		return cloud.Invalid("The customer gateway with name %s already existed!", name)
	}
	if r.Knows("4.21") {
		peer.CIDRList = strings.Join(cloud.Each(subnets, cloud.PrefixText), ",")
	}
	g.Name, g.peerFields, g.subnets = name, peer, subnets
	return nil
}

func peerSubnets(cidrs []string) (subnets []netip.Prefix, _ error) {
	if len(cidrs) > maxSubnets {
		return nil, cloud.Invalid("Too many subnets of customer gateway! The limit is %d", maxSubnets)
	}
	for _, cidr := range cidrs {
		subnet, err := netip.ParsePrefix(cidr)
		if err != nil || !subnet.Addr().Is4() {
			return nil, cloud.Invalid("The customer gateway peer cidr list %s contains an invalid cidr!", strings.Join(cidrs, ","))
		}
		if slices.ContainsFunc(subnets, subnet.Overlaps) {
			return nil, cloud.Invalid("The subnet of customer gateway %s is overlapped with another subnet of customer gateway!", cidr)
		}
		subnets = append(subnets, subnet)
	}
	return subnets, nil
}

func createCustomerGateway(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	g := &customerGateway{Record: cloud.Record{Owner: owner}}
	if err := cmp.Or(err, g.configure(r)); err != nil {
		return nil, err
	}
	return cloud.Wrap("vpncustomergateway", customerGateways.Insert(r, g).reply())
}

func updateCustomerGateway(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*customerGateway](r, "id")
	if err := g.configure(r); err != nil {
		return nil, err
	}
	return cloud.Wrap("vpncustomergateway", g.reply())
}

func deleteCustomerGateway(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*customerGateway](r, "id")
	if connections.Any(r, func(tunnel *connection) bool { return tunnel.far == g }) {
		return nil, cloud.Invalid("Unable to delete VPN customer gateway with id %d because there is still related VPN connections!", g.Number)
	}
	customerGateways.Remove(r, g)
	return cloud.Success()
}
