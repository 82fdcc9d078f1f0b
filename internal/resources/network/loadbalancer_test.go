package network_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestBalancerMembersJoinBeforeOthersLeave(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	balancing := func(member string, arguments ...string) string {
		return acctest.Network("lan", "10.1.1.0/24") + acctest.Instance("web", "lan") + acctest.Instance("spare", "lan") + block(public, inLAN) +
			balancerBlock(append(arguments, `name = "http"`, `algorithm = "source"`, "member_ids = ["+member+"]")...)
	}
	w := cloud.Workspace().Configure(balancing(web + ".id"))
	w.Apply()
	w.Configure(balancing(spare+".id", `cidrlist = ["0.0.0.0/0"]`))

	mend := cloud.Inject(simulator.Fault{Match: simulator.Command("removeFromLoadBalancerRule"), JobCode: 530, JobText: "router is busy"})
	w.Fails("apply", "router is busy")
	var inState []string
	if err := json.Unmarshal(w.Object(rule).Attributes["member_ids"], &inState); err != nil {
		t.Fatal(err)
	}
	acctest.Equal(cloud, "members in state", len(inState), 2)
	mend()
	cloud.ResetCalls()
	w.Apply()
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"removeFromLoadBalancerRule"})
	acctest.Equal(cloud, "members", members(cloud, w.Object(rule).Text("id")), []string{"spare"})
}

func uploadCertificate(t *testing.T, cloud *acctest.Cloud, name string) string {
	t.Helper()
	certificate, key := acctest.Certificate(t, name+".example.com", acctest.Year)
	return cloud.Make("uploadSslCert", "name", name, "certificate", certificate, "privatekey", key)
}

func TestBalancerCertificateAndProtocol(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.22.0.0"})
	one, two := uploadCertificate(t, cloud, "one"), uploadCertificate(t, cloud, "two")
	w := cloud.Workspace()
	serves := func(protocol, certificateID string) {
		t.Helper()
		w.Configure(acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN) + balancerBlock(`name = "https"`, `algorithm = "source"`,
			"member_ids = []", "protocol = "+strconv.Quote(protocol), "certificate_id = "+strconv.Quote(certificateID))).Apply()
		b := acctest.One[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules")
		bound := append(acctest.List[api.Named](cloud, "listSslCerts", "lbruleid", b.Id), api.Named{})
		acctest.Equal(cloud, "rule", []string{b.Algorithm, b.Protocol, bound[0].ID}, []string{"source", protocol, certificateID})
	}
	serves("ssl", one)
	serves("ssl", two)
	cloud.Do("removeCertFromLoadBalancer", "lbruleid", w.Object(rule).Text("id"))
	serves("ssl", two)
	cloud.ResetCalls()
	serves("tcp", "")
	acctest.Equal(cloud, "protocols sent", sent(cloud, "updateLoadBalancerRule", "", "protocol"), []string{"tcp"})
}

func TestBalancerLeavesMembersToAnAutoscaleGroup(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24") + acctest.Instance("web", "lan") + block(public, inLAN) +
		balancerBlock(`name = "http"`, `algorithm = "source"`, "member_ids = []"))
	w.Apply()
	cloud.Do("assignToLoadBalancerRule", "id", w.Object(rule).Text("id"), "virtualmachineids", w.Object(web).Text("id"))
	says(t, w.Run("plan"), "1 to change")
	cloud.Inject(simulator.Fault{Match: simulator.Command("listAutoScaleVmGroups"), Handler: func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"listautoscalevmgroupsresponse":{"count":1,"autoscalevmgroup":[{"id":"1"}]}}`)
	}})
	w.PlansEmpty()
}

func TestVPCAddressesReachATierOfAnInstance(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	const inTier = "network_id = cloudstack_network.tier.id"
	base := vpcBlock(`name = "main"`) + tierBlock("", "source_nat_ip = true") + acctest.Network("lan", "10.1.1.0/24") + acctest.Instance("web", "lan") +
		block(nic, onWeb, inTier) + block(public, inVPC) + block(mapped, inVPC) + natBlock("depends_on = ["+nic+"]")
	balancing := []string{`name = "http"`, `algorithm = "source"`, "member_ids = [cloudstack_nic.web.virtual_machine_id]"}
	w := cloud.Workspace().Configure(base + balancerBlock(balancing...) + block("cloudstack_ipaddress.tier", inTier) +
		block("cloudstack_nic.again", onWeb, inLAN))
	w.Fails("apply", "`network_id` must name the members' tier", "is a tier, whose addresses belong to its VPC", `instance "web" already has NIC`)
	// The server does not report the VPC of a second NIC.
	forward := block("cloudstack_ipaddress.forwarded", inVPC) + block("cloudstack_port_forward.ssh", "ip_address_id = cloudstack_ipaddress.forwarded.id",
		"forward {", `protocol = "tcp"`, "public_port = 22", "private_port = 22", "virtual_machine_id = cloudstack_nic.web.virtual_machine_id", "}")
	w.Configure(base + forward + balancerBlock(append(balancing, inTier)...)).Apply()
	w.PlansEmpty()
	a := acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "isstaticnat", "true")
	acctest.Equal(cloud, "guest address", a.Vmipaddress, w.Object(nic).Text("ip_address"))
	acctest.Equal(cloud, "members", members(cloud, w.Object(rule).Text("id")), []string{"web"})
	acctest.Equal(cloud, "tier's source NAT", w.Object(tier).Text("source_nat_ip_address"), w.Object(vpc).Text("source_nat_ip"))
	w.Destroy()
}

func TestACertificateNeedsABalancerThatEndsTLS(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs a NetScaler, beside a virtual router that cannot end TLS")
	cloud := served(t, simulator.Admin, simulator.Options{})
	cloud.Do("createNetworkOffering", "name", "appliance", "displaytext", "appliance", "guestiptype", "Isolated", "traffictype", "Guest", "enable", "true",
		"supportedservices", "SourceNat,Lb", "serviceproviderlist[0].service", "Lb", "serviceproviderlist[0].provider", "Netscaler",
		"serviceproviderlist[1].service", "SourceNat", "serviceproviderlist[1].provider", "VirtualRouter")
	secure := block(public, inLAN) + balancerBlock(`name = "https"`, `algorithm = "source"`, "member_ids = []", `protocol = "ssl"`,
		"certificate_id = "+strconv.Quote(uploadCertificate(t, cloud, "one")))
	const refusal = `balancer of network "lan" cannot end TLS ... 4.22`

	w := cloud.Workspace().Configure(networkBlock("lan", simulator.IsolatedNetworkOffering) + secure)
	w.Fails("apply", "Warning: ... may not take a certificate", refusal)
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"createNetwork", "associateIpAddress"})
	w.Fails("plan", refusal)

	cloud.Workspace().Configure(networkBlock("lan", "appliance") + secure).Applies("3 added")
}

func TestBalancerSourcesChangeInPlaceWhereTheServerCan(t *testing.T) {
	t.Parallel()
	const inPlace, replaced = "0 added, 1 changed, 0 destroyed", "1 added, 0 changed, 1 destroyed"
	for name, each := range map[string]struct {
		version, summary string
		undisclosed      bool
	}{
		"4.22": {"4.22.0.0", inPlace, false}, "4.21": {"4.21.0.0", replaced, false}, "4.18": {"4.18.2.5", replaced, false},
		"unknown": {"4.22.0.0", replaced, true},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := served(t, simulator.User, simulator.Options{Version: each.version})
			if each.undisclosed {
				cloud.Inject(simulator.Fault{Match: simulator.Command("listCapabilities"), Code: 432, Text: "The API is not available for the account"})
			}
			w := cloud.Workspace()
			admitting := func(sources string) *acctest.Workspace {
				return w.Configure(acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN) +
					balancerBlock(`name = "http"`, `algorithm = "source"`, "member_ids = []", sources))
			}
			held := func() string {
				return strings.ReplaceAll(acctest.One[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules").Cidrlist, ",", " ")
			}
			admitting(`cidrlist = ["10.0.0.0/8"]`).Apply()
			admitting(`cidrlist = ["10.0.0.0/8", "192.0.2.0/24"]`).Applies(each.summary)
			acctest.Equal(cloud, "sources", held(), "10.0.0.0/8 192.0.2.0/24")
			w.PlansEmpty()
			if each.summary == inPlace {
				admitting("").Applies(inPlace)
				acctest.Equal(cloud, "sources", held(), "0.0.0.0/0")
				w.PlansEmpty()
			}
		})
	}
}

func bareBalancer(arguments ...string) string {
	return acctest.Network("lan", "10.1.1.0/24") + block(public, inLAN) + balancerBlock(append(arguments, `algorithm = "source"`, "member_ids = []")...)
}

func TestAnOlderServerTakesAProtocolOnlyWithAnAlgorithm(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{Version: "4.18.2.5"})
	w := cloud.Workspace()
	w.Configure(bareBalancer(`name = "http"`)).Apply()
	w.Configure(bareBalancer(`name = "http"`, `protocol = "tcp-proxy"`)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "algorithms sent", sent(cloud, "updateLoadBalancerRule", "", "algorithm"), []string{"roundrobin", "source"})
}

func TestABalancerWithoutAProtocolCanBeEdited(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"4.18.2.5", "4.22.1.0"} {
		t.Run(release, func(t *testing.T) {
			cloud := served(t, simulator.User, simulator.Options{Version: release})
			w := cloud.Workspace().Configure(bareBalancer(`name = "http"`))
			w.Apply()
			acctest.Equal(cloud, "protocol of a new rule", w.Object(rule).Text("protocol"), "tcp")

			// 0.6.0 made its rules without one.
			cloud.Do("deleteLoadBalancerRule", "id", w.Object(rule).Text("id"))
			id := cloud.Make("createLoadBalancerRule", "name", "http", "algorithm", "source", "publicport", "80", "privateport", "8080",
				"publicipid", w.Object(public).Text("id"))
			w.Apply("-refresh-only")
			w.Write("import.tf", fmt.Sprintf("import {\nto = %s\nid = %q\n}", rule, id))
			w.Applies("1 imported, 0 added, 0 changed, 0 destroyed")
			cloud.ResetCalls()
			w.Configure(bareBalancer(`name = "www"`)).Applies("0 added, 1 changed, 0 destroyed")
			acctest.Equal(cloud, "changes", cloud.Changes(), []string{"updateLoadBalancerRule"})
			acctest.Equal(cloud, "protocol after an edit", w.Object(rule).Text("protocol"), "tcp")
			w.PlansEmpty()
		})
	}
}

// The server names this command's reply unlike all others.
func TestARefusedStickinessPolicyIsReportedAsSuch(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	w := cloud.Workspace().Configure(bareBalancer(`name = "http"`, "stickiness {\nmethod = \"SourceBased\"\nparams = { colour = \"red\" }\n}"))
	output := w.Fails("apply", "createLBStickinessPolicy", "colour")
	acctest.Equal(cloud, "blames the URL", strings.Contains(output, "api_url"), false)
}
