package kubernetes

import (
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

type clusterFields struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	Description  string      `json:"description,omitempty"`
	State        string      `json:"state"`
	Created      string      `json:"created"`
	VersionID    string      `json:"kubernetesversionid"`
	VersionName  string      `json:"kubernetesversionname"`
	OfferingID   string      `json:"serviceofferingid"`
	OfferingName string      `json:"serviceofferingname"`
	WorkerID     string      `json:"workerofferingid,omitempty"`
	WorkerName   string      `json:"workerofferingname,omitempty"`
	ControlID    string      `json:"controlofferingid,omitempty"`
	ControlName  string      `json:"controlofferingname,omitempty"`
	EtcdID       string      `json:"etcdofferingid,omitempty"`
	EtcdName     string      `json:"etcdofferingname,omitempty"`
	Size         int         `json:"size"`
	ControlNodes int         `json:"controlnodes"`
	EtcdNodes    int         `json:"etcdnodes,omitempty"`
	Autoscaling  bool        `json:"autoscalingenabled"`
	Least        int         `json:"minsize,omitempty"`
	Most         int         `json:"maxsize,omitempty"`
	KeyPair      string      `json:"keypair,omitempty"`
	NetworkID    string      `json:"networkid"`
	IPAddress    string      `json:"ipaddress,omitempty"`
	Endpoint     string      `json:"endpoint"`
	CNIID        string      `json:"cniconfigurationid,omitempty"`
	IPAddressID  string      `json:"ipaddressid,omitempty"`
	Nodes        []nodeReply `json:"virtualmachines"`
}

type clusterReply struct {
	clusterFields
	CSI *bool `json:"csienabled,omitempty"`
}

func describeCluster(c *cloud.Cloud, k *cluster) clusterReply {
	reply := clusterFields{
		IdentityReply: k.Identity(), OwnerFields: k.Owner.Fields(), ZoneFields: k.Zone.Fields(),
		Description: k.DisplayText, State: k.state, Created: cloud.Stamp(k.Created),
		VersionID: k.version.ID, VersionName: k.version.Name, OfferingID: k.offering.ID, OfferingName: k.offering.Name,
		Size: k.size(), ControlNodes: k.counts[control], EtcdNodes: k.counts[etcd], Autoscaling: k.autoscaling, Least: k.least, Most: k.most,
		KeyPair: k.keyPair, NetworkID: k.network.ID, CNIID: cloud.IDOf(k.cni), Nodes: k.nodeReplies(c),
	}
	named := func(nodeType string) (id, name string) {
		if o := k.offerings[nodeType]; o != nil {
			return o.ID, o.Name
		}
		return "", ""
	}
	reply.WorkerID, reply.WorkerName = named(worker)
	reply.ControlID, reply.ControlName = named(control)
	reply.EtcdID, reply.EtcdName = named(etcd)
	var host, addressID string
	if address := network.SourceNATOf(c, k.network, k.network.VPC); address != nil {
		host, addressID = address.Name, address.ID
	}
	// Only the network's own source NAT address is reported, which a tier does not have.
	if k.network.VPC == nil {
		reply.IPAddress, reply.IPAddressID = host, addressID
	}
	if k.configured {
		reply.Endpoint = "https://" + cmp.Or(host, k.nodes[control][0].Name) + ":6443/"
	}
	return clusterReply{reply, cloud.Newer(c, "4.22", &k.csi)}
}

func (k *cluster) result(r *cloud.Request) (cloud.Body, error) {
	return cloud.Wrap("kubernetescluster", describeCluster(r.Cloud, k))
}

type configReply struct {
	cloud.IdentityReply
	Data string `json:"configdata"`
}

// kubeconfig has the shape of kubeadm's admin.conf.
const kubeconfig = `apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: %s
    server: %s
  name: kubernetes
contexts:
- context:
    cluster: kubernetes
    user: kubernetes-admin
  name: kubernetes-admin@kubernetes
current-context: kubernetes-admin@kubernetes
kind: Config
users:
- name: kubernetes-admin
  user:
    client-certificate-data: %s
    client-key-data: %s
`

// getConfig gives PEM blocks that hold the cluster's ID in place of keys.
func getConfig(r *cloud.Request) (cloud.Body, error) {
	k := cloud.Arg[*cluster](r, "id")
	switch {
	case k == nil || k.Removed:
		return nil, cloud.Invalid("Invalid Kubernetes cluster ID specified")
	case k.state == starting:
		return nil, cloud.Uncaught("Setup is in progress for Kubernetes cluster : %s, config not available at this moment", k.Name)
	case !k.configured:
		return nil, cloud.Uncaught("Config not found for Kubernetes cluster : %s", k.Name)
	}
	block := func(label, of string) string {
		return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: []byte(of + k.ID)}))
	}
	server := strings.TrimSuffix(describeCluster(r.Cloud, k).Endpoint, "/")
	data := fmt.Sprintf(kubeconfig, block("CERTIFICATE", "authority"), server, block("CERTIFICATE", "client"), block("RSA PRIVATE KEY", "client"))
	return cloud.Wrap("clusterconfig", configReply{k.Identity(), data})
}
