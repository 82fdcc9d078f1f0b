package infrastructure

import (
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type Host struct {
	cloud.Record
	Pod                           *Pod
	Cluster                       *Cluster
	state                         string
	tags, agentTags, url, address string
	stuck                         bool // it has instances that nothing moves
	tagsAreRule                   bool
	username                      string
	accessGroups                  []string
	ha                            haFields
	outOfBand                     outOfBandFields
}

var Hosts = cloud.NewTable[*Host](&cloud.Kind{Name: "host", Noun: "host", InstanceType: "Host", KeepsRow: true})

// EmptyingHost is raised when a host's instances must move or stop.
const EmptyingHost cloud.Event[*Host] = "emptying a host"

// HostUsers finds the instances that run on a host.
const HostUsers cloud.Query[*Host, *cloud.Record] = "instances on a host"

const (
	routing           = "Routing"
	preparing         = "PrepareForMaintenance"
	failedMaintenance = "ErrorInMaintenance"
)

// Usable reports a host that takes instances.
func (h *Host) Usable() bool { return h.state == enabled }

func hostPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Hosts.Kind},
		Commands: []cloud.Command{
			{Name: "listHosts", Admin: true, Params: placeParams + "id:host podid:pod clusterid:cluster type state details:list", Run: listHosts},
			{Name: "addHost", Admin: true, Run: addHost,
				Params: accessParam + "hypervisor! podid:pod! zoneid:zone! url! clusterid:cluster clustername username password hosttags:list allocationstate"},
			{Name: "updateHost", Admin: true, Params: "id:host! allocationstate hosttags:list istagarule:bool@4.19", Run: updateHost},
			{Name: "updateHostPassword", Admin: true, Params: "hostid:host clusterid:cluster username! password!", Run: updateHostPassword},
			{Name: "prepareHostForMaintenance", Admin: true, Class: "host.PrepareForMaintenanceCmd", Subject: "id", Params: "id:host!", Run: prepareHost},
			{Name: "cancelHostMaintenance", Admin: true, Class: "host.CancelMaintenanceCmd", Subject: "id", Params: "id:host!", Run: cancelHostMaintenance},
			{Name: "deleteHost", Admin: true, Params: "id:host! forced:bool forcedestroylocalstorage:bool", Run: deleteHost},
		},
		Replies: cloud.Replies{"listHosts": reflect.TypeFor[hostReply]()},
	}
}

type hostReply struct {
	cloud.IdentityReply
	placeFields
	ClusterID     string          `json:"clusterid"`
	ClusterName   string          `json:"clustername"`
	Type          string          `json:"type"`
	State         string          `json:"state"`
	ResourceState string          `json:"resourcestate"`
	Hypervisor    string          `json:"hypervisor"`
	Address       string          `json:"ipaddress"`
	Tags          string          `json:"hosttags,omitempty"`
	ExplicitTags  string          `json:"explicithosttags,omitempty"`
	ImplicitTags  string          `json:"implicithosttags,omitempty"`
	TagsAreRule   bool            `json:"istagarule,omitempty"`
	HA            haFields        `json:"hostha"`
	OutOfBand     outOfBandFields `json:"outofbandmanagement"`
	accessFields
}

func describeHost(c *cloud.Cloud, h *Host) hostReply {
	agentTags := cloud.Newer(c, "4.20", h.agentTags)
	return hostReply{
		h.Identity(), h.Pod.fields(), h.Cluster.ID, h.Cluster.Name, routing, up, h.state, h.Cluster.hypervisor, h.address,
		strings.Trim(h.tags+","+agentTags, ","), cloud.Newer(c, "4.20", h.tags), agentTags,
		h.tagsAreRule, h.ha, h.outOfBand, accessOf(h.accessGroups),
	}
}

// listHosts stands for time passing: a host has reached maintenance once it has been seen on its way there.
func listHosts(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*Host, hostReply]{Key: "host", Rows: Hosts.All(r), Fields: cloud.Fields[*Host]{
		"podid":     func(h *Host) string { return h.Pod.ID },
		"clusterid": func(h *Host) string { return h.Cluster.ID },
		"type":      func(*Host) string { return routing },
		"state":     func(*Host) string { return up },
	}, Reply: func(h *Host) hostReply {
		reply := describeHost(r.Cloud, h)
		if h.state == preparing && h.stuck {
			h.state = failedMaintenance
		} else if h.state == preparing {
			h.state = maintenance
		}
		return reply
	}}.Answer(r)
}

// updateHost takes the event Enable or Disable for allocationstate, and not the state.
func updateHost(r *cloud.Request) (cloud.Body, error) {
	h := cloud.Arg[*Host](r, "id")
	if r.Has("allocationstate") {
		event := cloud.OneOf(r.Text("allocationstate"), "Enable", "Disable")
		if event == "" || h.state != enabled && h.state != disabled {
			return nil, cloud.Uncaught("Invalid allocation state: %s, only Enable/Disable are allowed, and not in maintenance", r.Text("allocationstate"))
		}
		h.state = stateOf(event == "Enable")
	}
	if r.Has("hosttags") {
		h.tags, h.tagsAreRule = r.Text("hosttags"), r.Flag("istagarule") && r.Text("hosttags") != ""
	}
	return cloud.Wrap("host", describeHost(r.Cloud, h))
}

// updateHostPassword takes a KVM host, or a cluster of KVM or XenServer hosts. Nothing logs in here, so the password is not kept.
func updateHostPassword(r *cloud.Request) (cloud.Body, error) {
	cluster, host := cloud.Arg[*Cluster](r, "clusterid"), cloud.Arg[*Host](r, "hostid")
	switch {
	case cluster != nil:
		host = nil
	case host == nil:
		return nil, cloud.Invalid("A host or a cluster is needed")
	case host.Cluster.hypervisor == XenServer:
		return nil, cloud.Invalid("A XenServer host's password changes only with its whole cluster")
	default:
		cluster = host.Cluster
	}
	if cluster.hypervisor != KVM && cluster.hypervisor != XenServer {
		return nil, cloud.Invalid("This operation is not supported for this hypervisor type")
	}
	if Hosts.Any(r, func(h *Host) bool {
		return h.Cluster == cluster && (host == nil || h == host) && h.username != "" && h.username != r.Text("username")
	}) {
		return nil, cloud.Invalid("The username is not the one that the hosts have")
	}
	return cloud.Success()
}

// prepareHost's job ends before the host is in maintenance. The last host of a cluster cannot be emptied, and is left on its way there.
func prepareHost(r *cloud.Request) (cloud.Body, error) {
	h := cloud.Arg[*Host](r, "id")
	switch {
	case h.state == preparing || h.state == maintenance:
		return nil, cloud.Uncaught("Host is already in state %s", h.state)
	case Hosts.Any(r, func(other *Host) bool { return other.Cluster == h.Cluster && other.state == preparing }):
		return nil, cloud.Uncaught("There are other servers attempting migrations for maintenance in cluster %d", h.Cluster.Number)
	case h.state == disabled:
		return nil, cloud.Uncaught("Cannot transmit resource state of host %d to Maintenance from %s", h.Number, h.state)
	}
	h.state = preparing
	last := !Hosts.Any(r, func(other *Host) bool { return other.Cluster == h.Cluster && other.Usable() })
	if h.stuck = last && (len(HostUsers.Ask(r, h)) > 0 || systemVMs.Any(r, func(vm *systemVM) bool { return vm.host == h })); h.stuck {
		return nil, cloud.Uncaught("Unable to prepare for maintenance host %d", h.Number)
	}
	empty(r.Cloud, h)
	return cloud.Wrap("host", describeHost(r.Cloud, h))
}

func empty(c *cloud.Cloud, h *Host) {
	EmptyingHost.Raise(c, h)
	for _, vm := range systemVMs.Where(c, func(vm *systemVM) bool { return vm.host == h }) {
		vm.host = Hosts.First(c, func(other *Host) bool { return other.Cluster == h.Cluster && other.Usable() })
	}
}

func cancelHostMaintenance(r *cloud.Request) (cloud.Body, error) {
	h := cloud.Arg[*Host](r, "id")
	if h.state == enabled || h.state == disabled {
		return nil, cloud.Uncaught("Cannot perform cancelMaintenance when resource state is %s", h.state)
	}
	h.state = enabled
	return cloud.Wrap("host", describeHost(r.Cloud, h))
}

// deleteHost erases the host's own pool with all that is on it, unless it is told not to.
func deleteHost(r *cloud.Request) (cloud.Body, error) {
	h := cloud.Arg[*Host](r, "id")
	if h.state != maintenance && !r.Flag("forced") {
		return nil, cloud.Uncaught("Host %s cannot be deleted as it is not in maintenance mode."+
			" Either put the host into maintenance or perform a forced deletion.", h.ID)
	}
	h.state = maintenance
	if local := LocalPoolOf(r, h); local != nil && r.FlagOr("forcedestroylocalstorage", true) {
		for _, v := range StoredVolumes.Ask(r, local) {
			v.Expunge()
		}
		Pools.Remove(r, local)
	}
	empty(r.Cloud, h)
	Hosts.Remove(r, h)
	return cloud.Success()
}

// PickHost returns a host of a zone that fits the request's hostid, clusterid and podid, or nil.
func PickHost(r *cloud.Request, in *cloud.Zone, preferred *Host) *Host {
	fits := func(host *Host) bool {
		for name, id := range map[string]string{"hostid": host.ID, "clusterid": host.Cluster.ID, "podid": host.Pod.ID} {
			if r.Has(name) && r.Text(name) != id {
				return false
			}
		}
		return host.Zone == in && host.Usable()
	}
	if preferred != nil && fits(preferred) {
		return preferred
	}
	return Hosts.First(r, fits)
}
