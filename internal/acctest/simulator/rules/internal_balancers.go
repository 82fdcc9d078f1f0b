package rules

import (
	"cmp"
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// An internal balancer is a balancer without a public address. Only listLoadBalancers shows it.

func internalBalancerPart() cloud.Part {
	remove := deleteRuleCommand("deleteLoadBalancer", "loadbalancer.DeleteApplicationLoadBalancerCmd", balancerKind)
	remove.Since = "4.2.0"
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "createLoadBalancer", Since: "4.2.0", Class: "loadbalancer.CreateApplicationLoadBalancerCmd", Begin: createInternalBalancer, Params: `name! algorithm!
			description#4096 scheme! networkid:network! sourceipaddressnetworkid:network! sourceipaddress sourceport:int! instanceport:int!
fordisplay:bool^@4.4`},
			remove,
			{Name: "listLoadBalancers", Since: "4.2.0", Params: cloud.TaggedParams + "id:balancer name networkid:network fordisplay:bool^@4.4",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					listed := func(rule *Rule) bool { return rule.source.IsValid() && rule.hidden != r.FlagOr("fordisplay", true) }
					return listRules(r, "loadbalancer", listed, (*Rule).internalReply)
				}},
		},
		Replies: cloud.Replies{"listLoadBalancers": reflect.TypeFor[internalReply]()},
	}
}

type internalReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Description     string                `json:"description,omitempty"`
	Algorithm       string                `json:"algorithm"`
	NetworkID       string                `json:"networkid"`
	Source          string                `json:"sourceipaddress"`
	SourceNetworkID string                `json:"sourceipaddressnetworkid"`
	Ports           []portsReply          `json:"loadbalancerrule"`
	Members         []internalMemberReply `json:"loadbalancerinstance"`
	Tags            []cloud.TagReply      `json:"tags"`
}

type portsReply struct {
	Source   int    `json:"sourceport"`
	Instance int    `json:"instanceport"`
	State    string `json:"state"`
}

type internalMemberReply struct {
	cloud.IdentityReply
	IPAddress string `json:"ipaddress"`
}

// internalReply repeats the members' network in place of the source's.
func (rule *Rule) internalReply() internalReply {
	return internalReply{
		rule.Identity(), rule.Owner.Fields(), rule.DisplayText, rule.algorithm, rule.network.ID, rule.source.String(), rule.network.ID,
		[]portsReply{{*rule.Start, rule.privateStart, rule.state}},
		cloud.Each(rule.targets, func(member network.Endpoint) internalMemberReply {
			return internalMemberReply{cloud.IdentityReply{ID: member.VM.Row().ID, Name: member.VM.(*instance.VM).InstanceName()}, member.IP.String()}
		}), rule.TagReplies(),
	}
}

func createInternalBalancer(r *cloud.Request) (cloud.Work, error) {
	n, front, port := cloud.Arg[*network.Network](r, "networkid"), cloud.Arg[*network.Network](r, "sourceipaddressnetworkid"), r.Optional("sourceport")
	balancer := &Rule{Record: cloud.Record{Zone: n.Zone}, network: n, privateStart: r.Integer("instanceport"), hidden: !r.FlagOr("fordisplay", true),
		Traffic: network.Traffic{Protocol: network.TCP, Start: port, End: port}}
	if cloud.OneOf(r.Text("scheme"), "Internal") == "" {
		return cloud.Work{}, cloud.Invalid("Invalid value for scheme. Supported value is Internal")
	}
	if !n.Offering.BalancesInternally {
		return cloud.Work{}, cloud.Invalid("Scheme Internal is not supported by the network offering %s", n.Offering.Name)
	}
	err := cmp.Or(applyBalancer(r, balancer), network.CheckPorts(balancer.privateStart, balancer.privateStart))
	// Balancers may share an address.
	if sharer := Rules.First(r, func(other *Rule) bool {
		return other.network == n && other.source.String() == r.Text("sourceipaddress")
	}); sharer != nil {
		balancer.source = sharer.source
	} else if err == nil {
		balancer.source, err = front.PickAddress(r.Text("sourceipaddress"))
	}
	if err == nil {
		err = addRule(r.Cloud, balancerKind, balancer)
	}
	return applying(r.Cloud, balancer, "loadbalancer", (*Rule).internalReply), err
}
