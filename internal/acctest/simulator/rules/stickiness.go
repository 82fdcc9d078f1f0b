package rules

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// stickiness is a balancer's policy. A balancer has one at most that is not revoked.
type stickiness struct {
	cloud.Record
	balancer *Rule
	method   string
	params   map[string]string
}

var stickinessPolicies = cloud.NewTable[*stickiness](&cloud.Kind{Name: "stickiness", Noun: "stickiness policy"})

// The methods of a virtual router, with their parameters.
var stickinessMethods = map[string][]string{
	"lbcookie":    {"cookie-name", "mode", "domain", "nocache", "indirect", "postonly"},
	"appcookie":   {"cookie-name", "length", "holdtime", "mode", "request-learn", "prefix"},
	"sourcebased": {"tablesize", "expire"},
}

func stickinessPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{stickinessPolicies.Kind},
		Commands: []cloud.Command{
			{Name: "createLBStickinessPolicy", Since: "3.0.0", Class: "loadbalancer.CreateLBStickinessPolicyCmd", Queue: "lbruleid", Begin: createStickiness,
				Envelope: "createLBStickinessPolicy", Params: "lbruleid:balancer! name! methodname! description param:map"},
			{Name: "deleteLBStickinessPolicy", Since: "3.0.0", Class: "loadbalancer.DeleteLBStickinessPolicyCmd", Params: "id:stickiness!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					stickinessPolicies.Remove(r, cloud.Arg[*stickiness](r, "id"))
					return cloud.Success()
				}},
			{Name: "listLBStickinessPolicies", Since: "3.0.0", Params: cloud.PageParams + "lbruleid:balancer", Run: listStickiness},
		},
		Replies: cloud.Replies{"listLBStickinessPolicies": reflect.TypeFor[stickinessReply]()},
	}
}

// stickinessReply stands for a balancer, even one without a policy.
type stickinessReply struct {
	BalancerID string        `json:"lbruleid"`
	Policies   []policyReply `json:"stickinesspolicy"`
}

type policyReply struct {
	cloud.IdentityReply
	Method string            `json:"methodname"`
	Params map[string]string `json:"params"`
}

func (s *stickiness) reply() policyReply { return policyReply{s.Identity(), s.method, s.params} }

func createStickiness(r *cloud.Request) (cloud.Work, error) {
	balancer := cloud.Arg[*Rule](r, "lbruleid")
	s := &stickiness{cloud.Record{Name: r.Text("name"), Owner: balancer.Owner}, balancer, r.Text("methodname"), map[string]string{}}
	known := stickinessMethods[strings.ToLower(s.method)]
	if known == nil {
		return cloud.Work{}, cloud.Invalid("Failed to match Stickiness method name for LB rule: %d", balancer.Number)
	}
	for _, entry := range r.Entries("param") {
		if cloud.OneOf(entry["name"], known...) == "" {
			return cloud.Work{}, cloud.Invalid("Stickiness policy does not support param name :%s", entry["name"])
		}
		s.params[entry["name"]] = cmp.Or(entry["value"], "null")
	}
	stickinessPolicies.Insert(r, s)
	return cloud.Work{Created: s, Abandon: func() { stickinessPolicies.Remove(r, s) }, Finish: func() (cloud.Body, error) {
		stickinessPolicies.Drop(r, func(old *stickiness) bool { return old.balancer == balancer && old != s })
		return cloud.Wrap("stickinesspolicies", stickinessReply{balancer.ID, []policyReply{s.reply()}})
	}}, nil
}

func listStickiness(r *cloud.Request) (cloud.Body, error) {
	balancer := cloud.Arg[*Rule](r, "lbruleid")
	if balancer == nil {
		return nil, cloud.Invalid("load balancer rule id and stickiness policy id can't be null")
	}
	if err := r.CheckAccess(); err != nil {
		return nil, err
	}
	return cloud.Page(r, "stickinesspolicies", []*Rule{balancer}, func(*Rule) stickinessReply {
		return stickinessReply{balancer.ID, cloud.Each(stickinessPolicies.Where(r, func(s *stickiness) bool { return s.balancer == balancer }), (*stickiness).reply)}
	})
}
