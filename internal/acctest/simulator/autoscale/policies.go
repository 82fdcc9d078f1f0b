package autoscale

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const scaleUp, scaleDown = "SCALEUP", "SCALEDOWN"

type policy struct {
	cloud.Record
	action          string
	duration, quiet int
	conditions      []*condition
}

var policies = cloud.NewTable[*policy](kind("autoscalepolicy", "AutoScale Policy", "AutoScalePolicy"))

func policyPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{policies.Kind},
		Commands: []cloud.Command{
			{Name: "createAutoScalePolicy", Class: "autoscale.CreateAutoScalePolicyCmd", Begin: createPolicy,
				Params: "name@4.18.0 action! duration:int! quiettime:int conditionids:[]condition!"},
			{Name: "updateAutoScalePolicy", Class: "autoscale.UpdateAutoScalePolicyCmd", Subject: "id", Run: updatePolicy,
				Params: "id:autoscalepolicy! name@4.18.0 duration:int quiettime:int conditionids:[]condition"},
			{Name: "deleteAutoScalePolicy", Class: "autoscale.DeleteAutoScalePolicyCmd", Subject: "id", Params: "id:autoscalepolicy!", Run: deletePolicy},
			{Name: "listAutoScalePolicies", Params: cloud.ScopeParams + "id:autoscalepolicy name@4.18.0 conditionid:condition",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					test := cloud.Arg[*condition](r, "conditionid")
					return cloud.Listing[*policy, policyReply]{
						Key: "autoscalepolicy", Rows: cloud.NewestFirst(policies.All(r)), Reply: (*policy).reply, Scope: cloud.ByOwner,
						Keep: func(p *policy) bool { return test == nil || test.partOf(p) },
					}.Answer(r)
				}},
		},
		Replies: cloud.Replies{"listAutoScalePolicies": reflect.TypeFor[policyReply]()},
	}
}

type policyReply struct {
	cloud.OwnerFields
	ID         string           `json:"id"`
	Name       string           `json:"name,omitempty"`
	Action     string           `json:"action"`
	Duration   int              `json:"duration"`
	Quiet      int              `json:"quiettime"`
	Conditions []conditionReply `json:"conditions"`
}

func (p *policy) reply() policyReply {
	return policyReply{p.Owner.Fields(), p.ID, p.Name, p.action, p.duration, p.quiet, cloud.Each(p.conditions, (*condition).reply)}
}

func (p *policy) configure(r *cloud.Request) error {
	r.SetText("name", &p.Name)
	p.duration, p.quiet = r.IntegerOr("duration", p.duration), r.IntegerOr("quiettime", p.quiet)
	if r.Has("conditionids") {
		p.conditions = cloud.Args[*condition](r, "conditionids")
	}
	if len(p.conditions) == 0 {
		return cloud.Invalid("AutoScale policy must have at least one condition")
	}
	p.Owner = cmp.Or(p.Owner, p.conditions[0].Owner)
	for i, c := range p.conditions {
		if c.Owner != p.Owner {
			return cloud.Denied("Entity condition %s and the policy belong to different accounts", c.ID)
		}
		if slices.ContainsFunc(p.conditions[:i], func(earlier *condition) bool { return earlier.counter == c.counter }) {
			return cloud.Invalid("at least two conditions in the conditionids have the same counter.")
		}
	}
	return nil
}

func createPolicy(r *cloud.Request) (cloud.Work, error) {
	p := &policy{action: cloud.OneOf(r.Text("action"), scaleUp, scaleDown), quiet: 300}
	if p.action == "" {
		return cloud.Work{}, cloud.Invalid("action is invalid. Supported actions are: [SCALEUP, SCALEDOWN]")
	}
	if err := p.configure(r); err != nil {
		return cloud.Work{}, err
	}
	return created(policies.Insert(r, p), "autoscalepolicy", p.reply)
}

func (p *policy) partOf(g *group) bool { return slices.Contains(g.policies(), p) }

func updatePolicy(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*policy](r, "id")
	next := *p
	if err := next.configure(r); err != nil {
		return nil, err
	}
	for _, g := range groups.Where(r, p.partOf) {
		if g.state != disabled {
			return nil, cloud.Invalid("The AutoScale Policy can be updated only if the Vm Group it is associated with is disabled in state")
		}
		if next.duration < g.interval {
			return nil, cloud.Invalid("duration is less than the associated AutoScaleVmGroup's interval")
		}
	}
	*p = next
	return cloud.Wrap("autoscalepolicy", p.reply())
}

func deletePolicy(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*policy](r, "id")
	if groups.Any(r, p.partOf) {
		return nil, cloud.Invalid("Cannot delete AutoScale Policy when it is in use by one or more AutoScale Vm Groups")
	}
	policies.Remove(r, p)
	return cloud.Success()
}
