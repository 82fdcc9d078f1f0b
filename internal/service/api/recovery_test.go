package api_test

import (
	"net/http"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func (r *rig) ids(command string) (ids []string) {
	r.t.Helper()
	reply, err := r.Do(r.role, command)
	must(r.t, err)
	for _, row := range api.Rows(reply) {
		object, err := api.Decode[api.Named](row)
		must(r.t, err)
		ids = append(ids, object.ID)
	}
	return ids
}

// loseToASecondWriter drops a command on its way, while somebody else runs the like.
func (r *rig) loseToASecondWriter(command string, theirs func()) {
	r.Inject(simulator.Fault{Drop: true, Times: 1, Match: func(call simulator.Call) bool {
		if call.Command == command {
			theirs()
		}
		return call.Command == command
	}})
}

func (r *rig) network() string {
	return r.id("createNetwork", "name", "lan", "zoneid", r.id("listZones", "name", simulator.Zone),
		"networkofferingid", r.id("listNetworkOfferings", "name", simulator.IsolatedNetworkOffering))
}

func TestASecondWritersVolumeIsNamedAndNotAdopted(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	earlier := r.volumes(1)[0]
	r.loseToASecondWriter("createVolume", func() { r.volumes(1) })
	_, err := r.client.Storage.CreateVolume(t.Context(), r.likeVolume())
	held := r.ids("listVolumes")
	expect(t, "volumes", len(held), 2)
	for _, id := range held {
		if id != earlier {
			says(t, err, id)
		}
	}
}

func TestARootAdminTellsItsVolumeFromASecondWriters(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	var theirs string
	r.loseToASecondWriter("createVolume", func() { theirs = r.volumes(1)[0] })
	creation, err := r.client.Storage.CreateVolume(t.Context(), r.likeVolume())
	must(t, err)
	expect(t, "adopted theirs", creation.ID == theirs, false)
	expect(t, "volumes", len(r.ids("listVolumes")), 2)
}

func TestAUniqueNameIsNoProof(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	var theirs string
	r.loseToASecondWriter("createSecurityGroup", func() { theirs = r.id("createSecurityGroup", "name", "web") })
	_, err := r.client.Networks.CreateSecurityGroup(t.Context(), api.SDK.SecurityGroup.NewCreateSecurityGroupParams("web"))
	says(t, err, theirs)
}

func TestAUniqueObjectIsSentAgain(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	r.Inject(simulator.Fault{Match: simulator.Command("createSecurityGroup"), Handler: status(http.StatusBadGateway), Times: 1})
	creation, err := r.client.Networks.CreateSecurityGroup(t.Context(), api.SDK.SecurityGroup.NewCreateSecurityGroupParams("web"))
	must(t, err)
	expect(t, "ID", creation.ID, r.id("listSecurityGroups", "securitygroupname", "web"))
}

func TestAServerThatActsLateMakesOneObject(t *testing.T) {
	for name, fault := range map[string]simulator.Fault{
		"dropped, and acts after the first look": {Drop: true, Late: 1},
		"524, and acts after the last look":      {Handler: status(524), Late: 100},
	} {
		for _, role := range []simulator.Role{simulator.User, simulator.Admin} {
			t.Run(name+"/"+string(role), func(t *testing.T) {
				r := newRig(t, simulator.Options{}, role)
				fault := fault
				fault.Match, fault.Times = simulator.Command("createVolume"), 1
				r.Inject(fault)
				_, err := r.client.Storage.CreateVolume(t.Context(), r.likeVolume())
				r.FinishJobs()
				expect(t, "volumes", len(r.ids("listVolumes")), 1)
				expect(t, "the create succeeded", err == nil, role == simulator.Admin)
			})
		}
	}
}

func TestAChangeThatArrivesLateIsNoFailure(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	object := core.Tagged{Type: "Volume", ID: r.volumes(1)[0]}
	// The two answers are those of the look for its effect.
	r.Inject(simulator.Fault{Match: simulator.Command("createTags"), Drop: true, Late: 2, Times: 1})
	_, err := r.client.SetTags(t.Context(), object, nil, map[string]string{"a": "1"})
	must(t, err)
	expect(t, "requests", r.count("createTags"), 2)
}

func TestLostAnswersForAddressesAdoptNone(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	network := r.network()
	p := &cloudstack.AssociateIpAddressParams{}
	p.SetNetworkid(network)
	// The network starts meanwhile, and takes its source NAT address.
	r.loseToASecondWriter("associateIpAddress", func() { r.id("associateIpAddress", "networkid", network) })
	r.Inject(simulator.Fault{Match: simulator.Command("associateIpAddress"), Drop: true, AfterActing: true})
	failures := make(chan error)
	for range 2 {
		go func() {
			_, err := r.client.Networks.AssociatePublicIP(t.Context(), p)
			failures <- err
		}()
	}
	for range 2 {
		says(t, <-failures, "nothing proves")
	}
	expect(t, "addresses", len(r.ids("listPublicIpAddresses")), 2)
}

func TestAChildOfANewParentIsAdopted(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	p := &cloudstack.CreateVPCParams{}
	p.SetName("main")
	p.SetCidr("10.0.0.0/16")
	p.SetZoneid(r.id("listZones", "name", simulator.Zone))
	p.SetVpcofferingid(r.id("listVPCOfferings", "name", simulator.VPCOffering))
	vpc, err := r.client.Networks.CreateVPC(t.Context(), p)
	must(t, err)
	r.Inject(simulator.Fault{Match: simulator.Command("createNetworkACLList"), Drop: true, Late: 1})
	acl, err := r.client.Networks.CreateNetworkACL(t.Context(), &cloudstack.VPC{Id: vpc.ID}, "web", "web")
	must(t, err)
	expect(t, "ID", acl.ID, r.id("listNetworkACLLists", "name", "web"))

	_, err = connect(t, r.config).Networks.CreateNetworkACL(t.Context(), &cloudstack.VPC{Id: vpc.ID}, "db", "db")
	says(t, err, r.id("listNetworkACLLists", "name", "db"))
}
