package infrastructure

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// No machine is reached, so a host's name says what the server would find there. xen1.<any> and xen2.<any> are
// the members of one XenServer pool. The agent of a KVM host whose name starts with gpu gives it that tag.
const agentTag = "gpu"

// poolMembers returns the machines that come with one, in an order that is not the caller's.
func poolMembers(hypervisor, name string) []string {
	if member, domain, _ := strings.Cut(name, "."); hypervisor == XenServer && (member == "xen1" || member == "xen2") {
		return []string{"xen2." + domain, "xen1." + domain}
	}
	return []string{name}
}

// insertHost gives a host a pool of its own if its zone has local storage.
func insertHost(c *cloud.Cloud, cluster *Cluster, name string) *Host {
	h := Hosts.Insert(c, &Host{Record: cloud.Record{Name: name, Zone: cluster.Zone}, Pod: cluster.Pod, Cluster: cluster, state: enabled})
	if h.address = name; !address(name).IsValid() {
		h.address = netip.AddrFrom4([4]byte{172, 17, byte(h.Number >> 8), byte(h.Number)}).String()
	}
	if cluster.hypervisor == KVM && strings.HasPrefix(name, agentTag) {
		h.agentTags = agentTag
	}
	if h.Zone.LocalStorage {
		Pools.Insert(c, &Pool{
			Record: cloud.Record{Name: name + "-local-" + strconv.Itoa(h.Number), Zone: h.Zone}, cluster: cluster, host: h, provider: defaultPoolProvider,
			state: up,
		})
	}
	return h
}

// addHost makes a cluster that is named and missing, ignores allocationstate, and answers with a list.
func addHost(r *cloud.Request) (cloud.Body, error) {
	pod, cluster := cloud.Arg[*Pod](r, "podid"), cloud.Arg[*Cluster](r, "clusterid")
	if cluster == nil {
		cluster = clusterNamed(r, pod, r.Text("clustername"))
	}
	at, err := url.Parse(r.Text("url"))
	if hypervisorOf(r) == external {
		// The extension alone knows what the text means.
		at, err = &url.URL{Host: r.Text("url")}, nil
	}
	switch {
	case err != nil || at.Host == "" || hypervisorOf(r) == "" || cluster == nil && !r.Has("clustername"):
		return nil, cloud.Invalid("A valid url and hypervisor, and a cluster, must be specified")
	case r.Text("username") == "" || r.Text("password") == "":
		return nil, cloud.Invalid("Username and Password need to be provided.")
	case cluster != nil && cluster.hypervisor != hypervisorOf(r):
		return nil, cloud.APIError(cloud.CodeInternal, "Unable to add the host")
	case hypervisorOf(r) == external && (cluster == nil || len(ExtensionOf.Ask(r, cluster)) == 0):
		return nil, cloud.APIError(cloud.CodeInternal, "Unable to add the host: the cluster is not registered with an extension")
	case cluster == nil:
		cluster = addCluster(r.Cloud, pod, r.Text("clustername"), hypervisorOf(r))
	}
	var added []*Host
	for _, name := range poolMembers(cluster.hypervisor, at.Host) {
		if where := name + at.Path; !Hosts.Any(r, func(h *Host) bool { return h.url == where }) {
			h := insertHost(r.Cloud, cluster, name)
			h.tags, h.url, added = r.Text("hosttags"), where, append(added, h)
			h.username, h.accessGroups = r.Text("username"), r.List("storageaccessgroups")
		}
	}
	if len(added) == 0 {
		return nil, errKnownHost(cluster.hypervisor, at)
	}
	return cloud.Page(r, "host", added, cloud.With(r.Cloud, describeHost))
}

func errKnownHost(hypervisor string, at *url.URL) error {
	switch hypervisor {
	case KVM:
		return cloud.APIError(cloud.CodeInternal, "Could not add host at [%s] due to: [can't setup agent: it is already in the database].", at)
	case XenServer:
		return cloud.APIError(cloud.CodeInternal, "Failed to add host")
	}
	return cloud.APIError(cloud.CodeInternal, "Unable to add the host")
}

// discoverVMware adds the two hosts that every vCenter cluster has here. Only a zone that has
// a VMware cluster already stands for one that was given its datacenter.
func discoverVMware(r *cloud.Request, c *Cluster) error {
	if !Clusters.Any(r, func(other *Cluster) bool { return other != c && other.Zone == c.Zone && other.hypervisor == VMware }) {
		Clusters.Remove(r, c)
		return cloud.APIError(cloud.CodeInternal, "Zone %d is not associated with any VMware DC yet.", c.Zone.Number)
	}
	for _, name := range []string{"esx1.", "esx2."} {
		insertHost(r.Cloud, c, name+c.Name)
	}
	return nil
}
