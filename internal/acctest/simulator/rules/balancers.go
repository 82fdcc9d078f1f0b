package rules

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

var balancerKind = &cloud.Kind{
	Name: "balancer", Noun: "load balancer rule", InstanceType: "FirewallRule", TagType: "LoadBalancer", StoredAs: firewallKind,
}

// ScaledBy finds the autoscale group that supplies a balancer's members.
const ScaledBy cloud.Query[*Rule, *cloud.Record] = "autoscale groups of a balancer"

func balancerPart() cloud.Part {
	remove := deleteRuleCommand("deleteLoadBalancerRule", "loadbalancer.DeleteLoadBalancerRuleCmd", balancerKind)
	remove.Run = unlessScaled(remove.Run)
	const memberParams = "id:balancer! virtualmachineids:[]vm vmidipmap:map@4.4"
	return cloud.Part{
		Kinds: []*cloud.Kind{balancerKind},
		Commands: []cloud.Command{
			{Name: "createLoadBalancerRule", Class: "loadbalancer.CreateLoadBalancerRuleCmd", Begin: createBalancer, Params: cloud.AccountParams + `name!
			algorithm! description#4096 publicipid:address publicport:int! privateport:int! protocol networkid:network zoneid:zone
			openfirewall:bool cidrlist:list@4.18.0.0`},
			{
				Name: "updateLoadBalancerRule", Class: "loadbalancer.UpdateLoadBalancerRuleCmd", Queue: "id", Params: "id:balancer! name description#4096" +
					" algorithm protocol cidrlist:list@4.22", Run: updateBalancer,
			},
			remove,
			{Name: "assignToLoadBalancerRule", Class: "loadbalancer.AssignToLoadBalancerRuleCmd", Queue: "id", Params: memberParams, Run: assignMembers},
			{Name: "removeFromLoadBalancerRule", Class: "loadbalancer.RemoveFromLoadBalancerRuleCmd", Queue: "id", Params: memberParams, Run: removeMembers},
			{
				Name:   "listLoadBalancerRules",
				Params: cloud.TaggedParams + "id:balancer name publicipid:address networkid:network virtualmachineid:vm zoneid:zone", Run: listBalancers,
			},
			{Name: "listLoadBalancerRuleInstances", Params: cloud.PageParams + "id:balancer! applied:bool lbvmips:bool", Run: listMembers},
		},
		Replies: cloud.Replies{
			"listLoadBalancerRules":         reflect.TypeFor[balancerReply](),
			"listLoadBalancerRuleInstances": reflect.TypeFor[memberReply](),
		},
	}
}

func unlessScaled(remove cloud.Handler) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		if balancer := cloud.Arg[*Rule](r, "id"); len(ScaledBy.Ask(r, balancer)) > 0 {
			return nil, cloud.Uncaught("Cannot delete load balancer rule %d because it is being used by 1 Autoscale VM group.", balancer.Number)
		}
		return remove(r)
	}
}

type balancerReply struct {
	ruleFields
	cloud.OwnerFields
	cloud.ZoneFields
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Algorithm   string `json:"algorithm"`
	PublicPort  string `json:"publicport"`
	PrivatePort string `json:"privateport"`
	AddressID   string `json:"publicipid"`
	Address     string `json:"publicip"`
}

func (rule *Rule) balancerReply() balancerReply {
	fields := rule.fields()
	fields.CIDRList = strings.Join(rule.CIDRs, " ")
	return balancerReply{
		fields, rule.Owner.Fields(), rule.Zone.Fields(), rule.Name, rule.DisplayText, rule.algorithm,
		network.PortText(rule.Start), strconv.Itoa(rule.privateStart), rule.address.ID, rule.address.Name,
	}
}

// applyBalancer sets what both creating and updating take.
func applyBalancer(r *cloud.Request, balancer *Rule) error {
	algorithm, protocol := cmp.Or(r.Text("algorithm"), balancer.algorithm), cmp.Or(strings.ToLower(r.Text("protocol")), balancer.Protocol)
	// An update stores any algorithm.
	if balancer.algorithm == "" && cloud.OneOf(algorithm, "roundrobin", "leastconn", "source") == "" {
		return cloud.Invalid("Invalid algorithm: %s", algorithm)
	}
	if protocol != "" && cloud.OneOf(protocol, network.TCP, network.UDP, "tcp-proxy", "http", "ssl") == "" {
		return cloud.Invalid("Protocol %s is not supported by the load balancer", protocol)
	}
	balancer.algorithm, balancer.Protocol = algorithm, protocol
	r.SetText("name", &balancer.Name)
	r.SetText("description", &balancer.DisplayText)
	return nil
}

func createBalancer(r *cloud.Request) (cloud.Work, error) {
	a := cloud.Arg[*network.Address](r, "publicipid")
	if a == nil {
		return cloud.Work{}, cloud.Invalid("Unable to create load balancer rule; can't find/allocate source IP")
	}
	n, err := guestNetwork(r, a, offering.ServiceBalancer)
	port := r.Optional("publicport")
	balancer := &Rule{
		Record: cloud.Record{Zone: a.Zone}, network: n, address: a, privateStart: r.Integer("privateport"),
		Traffic: network.Traffic{Start: port, End: port, CIDRs: r.List("cidrlist")},
	}
	if err := cmp.Or(err, applyBalancer(r, balancer), network.CheckPorts(balancer.privateStart, balancer.privateStart)); err != nil {
		return cloud.Work{}, err
	}
	return applying(r.Cloud, balancer, "loadbalancer", (*Rule).balancerReply), addPublicRule(r, balancerKind, balancer)
}

func updateBalancer(r *cloud.Request) (cloud.Body, error) {
	balancer := cloud.Arg[*Rule](r, "id")
	before := *balancer
	if err := cmp.Or(network.CheckCIDRs(r.List("cidrlist")), applyBalancer(r, balancer)); err != nil {
		return nil, err
	}
	if r.Has("cidrlist") {
		// A create joins the sources with spaces, but an update stores them as they came.
		balancer.CIDRs = []string{r.Text("cidrlist")}
	}
	// An omitted algorithm or protocol counts as a changed one. The edit is stored by the time that the job fails.
	if r.Knows("4.22") && (r.Text("algorithm") != before.algorithm || r.Text("protocol") != before.Protocol || !slices.Equal(balancer.CIDRs, before.CIDRs)) {
		if balancer.Protocol == "" {
			return nil, cloud.Uncaught("Command failed due to Internal Server Error")
		}
		if balancer.Protocol != "ssl" {
			balancer.certificate = nil
		}
	}
	return cloud.Wrap("loadbalancer", balancer.balancerReply())
}

// memberWish is an instance, with the guest address to use if not its primary one.
type memberWish struct {
	vm *instance.VM
	ip string
}

func memberWishes(r *cloud.Request) ([]memberWish, error) {
	wishes := cloud.Each(cloud.Args[*instance.VM](r, "virtualmachineids"), func(vm *instance.VM) memberWish { return memberWish{vm: vm} })
	for _, entry := range r.Entries("vmidipmap") {
		vm, ok := cloud.Lookup[*instance.VM](r.Cloud, entry["vmid"])
		if !ok {
			return nil, cloud.Invalid("Unable to find virtual machine ID: %s", entry["vmid"])
		}
		wishes = append(wishes, memberWish{vm, entry["vmip"]})
	}
	if len(wishes) == 0 {
		return nil, cloud.Invalid("Both instanceids and vmidipmap can't be null")
	}
	return wishes, nil
}

func assignMembers(r *cloud.Request) (cloud.Body, error) {
	balancer := cloud.Arg[*Rule](r, "id")
	wishes, err := memberWishes(r)
	if err != nil {
		return nil, err
	}
	members := slices.Clone(balancer.targets)
	for _, wish := range wishes {
		member, err := endpointIn(wish.vm, balancer.network, wish.ip)
		if err != nil || slices.Contains(members, member) {
			// The command swallows the reason.
			return nil, cloud.APIError(cloud.CodeInternal, "Failed to assign load balancer rule")
		}
		members = append(members, member)
	}
	balancer.targets, balancer.state = members, network.RuleActive
	return cloud.Success()
}

func removeMembers(r *cloud.Request) (cloud.Body, error) {
	balancer := cloud.Arg[*Rule](r, "id")
	wishes, err := memberWishes(r)
	if err != nil {
		return nil, err
	}
	balancer.targets = cloud.Where(balancer.targets, func(member network.Endpoint) bool {
		return !slices.ContainsFunc(wishes, func(wish memberWish) bool {
			return wish.vm == member.VM && (wish.ip == "" || wish.ip == member.IP.String())
		})
	})
	return cloud.Success()
}

// memberIPs are the addresses at which an instance serves a balancer.
func (rule *Rule) memberIPs(vm *instance.VM) []string {
	members := cloud.Where(rule.targets, func(member network.Endpoint) bool { return member.VM == vm })
	return cloud.Each(members, func(member network.Endpoint) string { return member.IP.String() })
}

func listBalancers(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*instance.VM](r, "virtualmachineid")
	keep := func(rule *Rule) bool {
		return rule.Kind == balancerKind && rule.address != nil && (vm == nil || len(rule.memberIPs(vm)) > 0)
	}
	return listRules(r, "loadbalancerrule", keep, (*Rule).balancerReply)
}

type memberReply struct {
	VM  *instance.Reply `json:"loadbalancerruleinstance"`
	IPs []string        `json:"lbvmipaddresses"`
}

func listMembers(r *cloud.Request) (cloud.Body, error) {
	balancer := cloud.Arg[*Rule](r, "id")
	if balancer == nil {
		return nil, r.ErrNoEntity("id", r.Text("id"))
	}
	if err := r.CheckAccess(); err != nil {
		return nil, err
	}
	applied := r.FlagOr("applied", true)
	vms := instance.VMs.Where(r, func(vm *instance.VM) bool {
		return vm.NICIn(balancer.network) != nil && vm.State != instance.Destroyed && vm.State != instance.Failed && (len(balancer.memberIPs(vm)) > 0) == applied
	})
	if r.Flag("lbvmips") {
		return cloud.Page(r, "lbrulevmidip", vms, func(vm *instance.VM) memberReply {
			return memberReply{instance.Describe(r, vm), balancer.memberIPs(vm)}
		})
	}
	return cloud.Page(r, "loadbalancerruleinstance", vms, cloud.With(r, instance.Describe))
}

// Network is where a balancer's members are.
func (rule *Rule) Network() *network.Network { return rule.network }

// HasMembers reports a balancer that leads to any instance.
func (rule *Rule) HasMembers() bool { return len(rule.targets) > 0 }

// Join makes an instance of a balancer's network its member.
func (rule *Rule) Join(vm *instance.VM) {
	rule.targets, rule.state = append(rule.targets, network.Endpoint{VM: vm, IP: vm.NICIn(rule.network).IP}), network.RuleActive
}
