package kubernetes

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// States of a cluster.
const (
	starting = "Starting"
	running  = "Running"
	stopped  = "Stopped"
	alert    = "Alert"
	failed   = "Error"
)

// Types of node.
const worker, control, etcd = "worker", "control", "etcd"

const (
	settingMaxSize      = "cloud.kubernetes.cluster.max.size"
	settingExperimental = "cloud.kubernetes.cluster.experimental.features.enabled"
	// A stock server has localhost here, and so makes no cluster. The simulator stands for one that is set up for them.
	settingEndpoint = "endpoint.url"
)

// tierPorts are opened in the ACL of a cluster's tier.
var tierPorts = []int{6443, 22}

type cluster struct {
	cloud.Record
	state, keyPair   string
	version          *version
	offering         *offering.Service
	offerings        map[string]*offering.Service // those set for a type of node
	counts           map[string]int
	nodes            map[string][]*instance.VM
	network          *network.Network
	ownsNetwork, csi bool
	autoscaling      bool
	least, most      int
	cni              *image.UserData
	configured       bool
	external         []*instance.VM // those that joined it
}

var clusters = cloud.NewTable[*cluster](&cloud.Kind{
	Name: "kubernetescluster", Noun: "Kubernetes cluster", InstanceType: "KubernetesCluster", KeepsRow: true, MissedByJob: true,
})

func clusterPart() cloud.Part {
	const id = "id:kubernetescluster! "
	class := func(verb string) string { return "kubernetes.cluster." + verb + "KubernetesClusterCmd" }
	return cloud.Part{
		Kinds: []*cloud.Kind{clusters.Kind},
		Commands: []cloud.Command{
			{Name: "createKubernetesCluster", Class: class("Create"), Begin: asServerError(createCluster),
				Params: cloud.OwnerParams + `name! description!<4.19 zoneid:zone!
kubernetesversionid:kubernetesversion!<4.19 serviceofferingid:offering!<4.19 size:int!<4.19 controlnodes:int keypair networkid:network noderootdisksize:int
externalloadbalanceripaddress dockerregistryurl dockerregistryusername dockerregistrypassword asnumber:int@4.21.0 etcdnodes:int@4.21.0 hypervisor@4.21.0
nodeofferings:map@4.21.0 nodetemplates:map@4.21.0 cniconfigurationid:userdata@4.21.0 cniconfigdetails:map@4.21.0 enablecsi:bool@4.22.0`},
			{Name: "scaleKubernetesCluster", Class: class("Scale"), Subject: "id", Begin: change(scale),
				Params: id + "size:int nodeids:[]vm serviceofferingid:offering nodeofferings:map@4.21.0 autoscalingenabled:bool minsize:int maxsize:int"},
			{Name: "upgradeKubernetesCluster", Class: class("Upgrade"), Subject: "id", Params: id + "kubernetesversionid:kubernetesversion!", Begin: change(upgrade)},
			{Name: "startKubernetesCluster", Class: class("Start"), Subject: "id", Params: id, Begin: change(start)},
			{Name: "stopKubernetesCluster", Class: class("Stop"), Subject: "id", Params: id, Begin: change(stop)},
			{Name: "deleteKubernetesCluster", Class: class("Delete"), Subject: "id", Params: id, Run: deleteCluster},
			{Name: "getKubernetesClusterConfig", Params: "id:kubernetescluster", Run: getConfig},
			{Name: "listKubernetesClusters", Params: cloud.ScopeParams + "id:kubernetescluster name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*cluster, clusterReply]{
					Key: "kubernetescluster", Rows: clusters.All(r), Reply: cloud.With(r.Cloud, describeCluster), Scope: cloud.ByOwner,
				}.Answer(r)
			}},
		},
		Replies:  cloud.Replies{"listKubernetesClusters": reflect.TypeFor[clusterFields](), "getKubernetesClusterConfig": reflect.TypeFor[configReply]()},
		Settings: map[string]string{settingMaxSize: "10", settingExperimental: "false", settingEndpoint: "https://cloud.example.com/client/api"},
	}
}

func (k *cluster) offeringOf(nodeType string) *offering.Service {
	return cmp.Or(k.offerings[nodeType], k.offering)
}

// nodeOfferings reads the parameter of that name.
func nodeOfferings(r *cloud.Request) (map[string]*offering.Service, error) {
	chosen := map[string]*offering.Service{}
	for _, entry := range r.Entries("nodeofferings") {
		nodeType := cloud.OneOf(entry["node"], worker, control, etcd)
		o, found := cloud.Lookup[*offering.Service](r.Cloud, entry["offering"])
		if nodeType == "" || !found {
			return nil, cloud.Invalid("The provided values '%s' and '%s' are not a node type and a service offering", entry["node"], entry["offering"])
		}
		chosen[nodeType] = o
	}
	return chosen, nil
}

func (k *cluster) checkOfferings(v *version) error {
	return cmp.Or(v.checkOffering(k.offeringOf(worker)), v.checkOffering(k.offeringOf(control)))
}

func (k *cluster) checkSize(r *cloud.Request, workers int) error {
	if limit := r.SettingNumber(settingMaxSize); workers < 1 || workers+k.counts[control] > limit {
		return cloud.Invalid("Invalid cluster size. Maximum cluster size can not exceed %d. Please contact your administrator", limit)
	}
	return nil
}

func checkEndpoint(r *cloud.Request) error {
	if endpoint := r.Setting(settingEndpoint); endpoint != "" && !strings.Contains(endpoint, "localhost") {
		return nil
	}
	if r.Knows("4.22") {
		return cloud.Invalid("Unable to complete this operation. Contact your cloud admin.")
	}
	return cloud.Invalid("Global setting %s has to be set to the Management Server's API end point", settingEndpoint)
}

func createCluster(r *cloud.Request) (cloud.Work, error) {
	if err := checkEndpoint(r); err != nil {
		return cloud.Work{}, err
	}
	owner, ownerErr := r.Owner()
	offerings, offeringErr := nodeOfferings(r)
	k := &cluster{
		Record: cloud.Record{Name: r.Text("name"), DisplayText: r.Text("description"), Owner: owner, Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		state:  starting, keyPair: r.Text("keypair"), version: cloud.Arg[*version](r, "kubernetesversionid"),
		offering: cloud.Arg[*offering.Service](r, "serviceofferingid"), offerings: offerings, nodes: map[string][]*instance.VM{},
		counts:  map[string]int{worker: r.Integer("size"), control: r.IntegerOr("controlnodes", 1), etcd: r.Integer("etcdnodes")},
		network: cloud.Arg[*network.Network](r, "networkid"), cni: cloud.Arg[*image.UserData](r, "cniconfigurationid"), csi: r.Flag("enablecsi"),
	}
	if k.version == nil || k.offering == nil {
		return cloud.Work{}, cloud.Invalid("A managed cluster needs a Kubernetes version and a service offering")
	}
	if err := cmp.Or(ownerErr, offeringErr, k.version.checkUsable(k.Zone), k.checkOfferings(k.version),
		k.checkSize(r, k.counts[worker]), k.checkNodes(r)); err != nil {
		return cloud.Work{}, err
	}
	if err := k.connect(r); err != nil {
		return cloud.Work{}, err
	}
	clusters.Insert(r, k)
	return cloud.Work{Created: k, Abandon: func() { k.state = failed }, Finish: func() (cloud.Body, error) {
		k.state = failed
		if err := k.fitNodes(r); err != nil {
			return nil, err
		}
		for _, port := range tierPorts {
			k.network.OpenFirst(r.Cloud, port)
		}
		k.state, k.configured = running, true
		return k.result(r)
	}}, nil
}

func (k *cluster) checkNodes(r *cloud.Request) error {
	registry := len(cloud.Where([]string{"dockerregistryurl", "dockerregistryusername", "dockerregistrypassword"}, r.Has))
	switch {
	case k.keyPair != "" && compute.KeyPairs.Named(r, k.Owner, k.keyPair) == nil:
		return cloud.Invalid("Given SSH key pair with name: %s was not found for the account %s", k.keyPair, k.Owner.Name)
	case r.IntegerOr("noderootdisksize", 8) < 8:
		return cloud.Invalid("Provided node root disk size is lesser than default size of 8GB")
	case registry%3 != 0:
		return cloud.Invalid("All the docker private registry parameters (username, password, url) required are specified")
	case registry > 0 && !r.SettingOn(settingExperimental):
		return cloud.Uncaught("Private registry for the Kubernetes cluster is an experimental feature. Use %s configuration for enabling experimental features",
			settingExperimental)
	}
	return nil
}

func (k *cluster) connect(r *cloud.Request) (err error) {
	switch n := k.network; {
	case n == nil:
		k.network, err = network.AddDefault(r.Cloud, k.Name, k.Owner, k.Zone)
		k.ownsNetwork = true
	case n.Offering.GuestType == offering.Shared:
		if k.counts[control] > 1 && !r.Has("externalloadbalanceripaddress") {
			return cloud.Invalid("Multi-control nodes, HA Kubernetes cluster with Shared network ID: %s needs an external load balancer IP"+
				" address. externalloadbalanceripaddress parameter can be used", n.ID)
		}
	case r.Has("externalloadbalanceripaddress"):
		return cloud.Invalid("externalloadbalanceripaddress parameter must be specified along with Shared type of network")
	case !n.Offering.Provides(offering.ServiceForwarding) || !n.Offering.Provides(offering.ServiceUserData):
		return cloud.Invalid("Network ID: %s does not support the services that are required for Kubernetes cluster", n.ID)
	case n.VPC != nil && n.DeniesAll():
		return cloud.Invalid("Network ID: %s can not be used for Kubernetes cluster as it uses default deny ACL", n.ID)
	case n.VPC == nil && clusters.Any(r, func(other *cluster) bool { return other.network == n }):
		return cloud.Invalid("Network ID: %s is already under use by another Kubernetes cluster", n.ID)
	}
	return err
}

// fitNodes makes the instances match the counts and the offerings.
func (k *cluster) fitNodes(r *cloud.Request) error {
	for _, nodeType := range []string{control, etcd, worker} {
		o := k.offeringOf(nodeType)
		for len(k.nodes[nodeType]) < k.counts[nodeType] {
			name := k.Name + "-" + strings.Replace(nodeType, worker, "node", 1) + "-" + uuid.NewString()[:8]
			vm, err := instance.Launch(r, name, k.Owner, o, image.Default(r.Cloud), k.network)
			if err != nil {
				return err
			}
			vm.Type, k.nodes[nodeType] = "cksnode", append(k.nodes[nodeType], vm)
		}
		for i, vm := range k.nodes[nodeType] {
			if vm.Offering, vm.Size = o, o.Size; i >= k.counts[nodeType] {
				instance.Expunge(r.Cloud, vm)
			}
		}
		k.nodes[nodeType] = k.nodes[nodeType][:k.counts[nodeType]]
	}
	return nil
}

func (k *cluster) allNodes() []*instance.VM {
	return slices.Concat(k.nodes[control], k.nodes[etcd], k.nodes[worker], k.joined())
}

func deleteCluster(r *cloud.Request) (cloud.Body, error) {
	k := cloud.Arg[*cluster](r, "id")
	if k.state == starting {
		return nil, cloud.Denied("Cannot perform delete operation on cluster : %s in state: %s", k.Name, k.state)
	}
	if k.ownsNetwork && instance.VMs.Any(r, func(vm *instance.VM) bool { return vm.NICIn(k.network) != nil && !slices.Contains(k.allNodes(), vm) }) {
		return nil, cloud.Uncaught("Kubernetes cluster : %s network : %s has instances using it which are not part of the Kubernetes cluster", k.Name, k.network.Name)
	}
	for _, vm := range k.allNodes() {
		instance.Expunge(r.Cloud, vm)
	}
	for _, port := range tierPorts {
		k.network.CloseOpened(r.Cloud, port)
	}
	if k.ownsNetwork {
		network.Remove(r.Cloud, k.network)
	}
	clusters.Remove(r, k)
	return cloud.Success()
}
