package autoscale

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/rules"
)

const fresh, enabled, scaling, disabled = "NEW", "ENABLED", "SCALING", "DISABLED"

type group struct {
	cloud.Record
	rule                  *rules.Rule
	profile               *profile
	up, down              []*policy
	least, most, interval int
	state                 string
	hidden                bool
}

var (
	groups    = cloud.NewTable[*group](kind("autoscalegroup", "AutoScale Vm Group", "AutoScaleVmGroup"))
	groupName = regexp.MustCompile(`^[a-zA-Z0-9-]{1,255}$`)
)

func groupPart() cloud.Part {
	const params, id = " name@4.18.0 interval:int fordisplay:bool^@4.4 ", "id:autoscalegroup! "
	return cloud.Part{
		Kinds: []*cloud.Kind{groups.Kind},
		Commands: []cloud.Command{
			{Name: "createAutoScaleVmGroup", Class: "autoscale.CreateAutoScaleVmGroupCmd", Begin: createGroup, Params: params + `lbruleid:balancer!
vmprofileid:autoscaleprofile! minmembers:int! maxmembers:int! scaleuppolicyids:[]autoscalepolicy! scaledownpolicyids:[]autoscalepolicy!`},
			{Name: "updateAutoScaleVmGroup", Class: "autoscale.UpdateAutoScaleVmGroupCmd", Subject: "id", Run: updateGroup,
				Params: params + id + "minmembers:int maxmembers:int scaleuppolicyids:[]autoscalepolicy scaledownpolicyids:[]autoscalepolicy"},
			{Name: "enableAutoScaleVmGroup", Class: "autoscale.EnableAutoScaleVmGroupCmd", Subject: "id", Params: id, Run: switchGroup(enabled)},
			{Name: "disableAutoScaleVmGroup", Class: "autoscale.DisableAutoScaleVmGroupCmd", Subject: "id", Params: id, Run: switchGroup(disabled)},
			{Name: "deleteAutoScaleVmGroup", Class: "autoscale.DeleteAutoScaleVmGroupCmd", Subject: "id", Params: id + "cleanup:bool@4.18.0", Run: deleteGroup},
			{Name: "listAutoScaleVmGroups", Run: listGroups,
				Params: cloud.ScopeParams + "id:autoscalegroup name@4.18.0 lbruleid:balancer policyid:autoscalepolicy vmprofileid:autoscaleprofile" +
					" zoneid:zone fordisplay:bool^@4.4"},
		},
		Replies: cloud.Replies{"listAutoScaleVmGroups": reflect.TypeFor[groupReply]()},
		Hooks: []cloud.Hook{rules.Dropping.Then(func(c *cloud.Cloud, rule *rules.Rule) {
			for _, g := range groups.Where(c, func(g *group) bool { return g.rule == rule }) {
				g.remove(c)
			}
		}), instance.IsScaling.AnsweredBy(func(c *cloud.Cloud, row *cloud.Record) []bool {
			return []bool{groups.Any(c, func(g *group) bool { return &g.Record == row && g.state != disabled })}
		}), rules.ScaledBy.AnsweredBy(func(c *cloud.Cloud, rule *rules.Rule) []*cloud.Record {
			return cloud.Each(groups.Where(c, func(g *group) bool { return g.rule == rule }), (*group).Row)
		})},
	}
}

func (g *group) policies() []*policy { return slices.Concat(g.up, g.down) }

func (g *group) members(c *cloud.Cloud) []*instance.VM {
	return instance.VMs.Where(c, func(vm *instance.VM) bool { return vm.ScaledBy == &g.Record })
}

// available leaves out the members that are stopped.
func (g *group) available(c *cloud.Cloud) int {
	return len(cloud.Where(g.members(c), func(vm *instance.VM) bool { return vm.State != instance.Stopped }))
}

type groupReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	RuleID    string        `json:"lbruleid"`
	ProfileID string        `json:"vmprofileid"`
	Least     int           `json:"minmembers"`
	Most      int           `json:"maxmembers"`
	Interval  int           `json:"interval"`
	State     string        `json:"state"`
	Members   int           `json:"availablevirtualmachinecount"`
	Created   string        `json:"created"`
	Display   *bool         `json:"fordisplay,omitempty"`
	Up        []policyReply `json:"scaleuppolicies"`
	Down      []policyReply `json:"scaledownpolicies"`
}

func describeGroup(r *cloud.Request, g *group) groupReply {
	var display *bool
	if r.Caller.Admin {
		display = new(!g.hidden)
	}
	return groupReply{
		g.Identity(), g.Owner.Fields(), g.rule.ID, g.profile.ID, g.least, g.most, g.interval, g.state,
		g.available(r.Cloud), cloud.Stamp(g.Created), display, cloud.Each(g.up, (*policy).reply), cloud.Each(g.down, (*policy).reply),
	}
}

func listGroups(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*policy](r, "policyid")
	return cloud.Listing[*group, groupReply]{
		Key: "autoscalevmgroup", Rows: cloud.NewestFirst(groups.All(r)), Reply: cloud.With(r, describeGroup), Scope: cloud.ByOwner,
		Keep:   func(g *group) bool { return shown(r, g.hidden) && (p == nil || p.partOf(g)) },
		Fields: cloud.Fields[*group]{"lbruleid": func(g *group) string { return g.rule.ID }, "vmprofileid": func(g *group) string { return g.profile.ID }},
	}.Answer(r)
}

func (g *group) configure(r *cloud.Request) error {
	r.SetText("name", &g.Name)
	g.least, g.most, g.interval = r.IntegerOr("minmembers", g.least), r.IntegerOr("maxmembers", g.most), r.IntegerOr("interval", g.interval)
	g.hidden = !r.FlagOr("fordisplay", !g.hidden)
	switch {
	case !groupName.MatchString(g.Name):
		return cloud.Invalid("Invalid AutoScale VM group name. It can contain the ASCII letters 'a' through 'z', 'A' through 'Z', the digits" +
			" '0' through '9' and the hyphen ('-')")
	case g.least <= 0 || g.interval <= 0:
		return cloud.Invalid("minmembers and interval must be greater than 0")
	case g.least > g.most:
		return cloud.Invalid("minmembers (%d) cannot be greater than maxmembers (%d)", g.least, g.most)
	case g.profile.Owner != g.Owner:
		return g.Owner.ErrDenied(&g.profile.Record)
	}
	return cmp.Or(g.choose(r, "scaleuppolicyids", scaleUp, &g.up), g.choose(r, "scaledownpolicyids", scaleDown, &g.down))
}

func (g *group) choose(r *cloud.Request, param, action string, chosen *[]*policy) error {
	if r.Has(param) {
		*chosen = cloud.Args[*policy](r, param)
	}
	if len(*chosen) == 0 {
		return cloud.Invalid("%s cannot be empty", param)
	}
	for _, p := range *chosen {
		switch {
		case p.action != action:
			return cloud.Invalid("Only %s policies can be specified in %s", strings.ToLower(action), param)
		case p.duration < g.interval:
			return cloud.Invalid("duration : %d specified in a policy cannot be less than vm group's interval : %d", p.duration, g.interval)
		case p.Owner != g.Owner:
			return g.Owner.ErrDenied(&p.Record)
		}
	}
	return nil
}

func createGroup(r *cloud.Request) (cloud.Work, error) {
	rule := cloud.Arg[*rules.Rule](r, "lbruleid")
	g := &group{
		Record: cloud.Record{Name: uuid.NewString(), Owner: rule.Owner, Zone: rule.Network().Zone},
		rule:   rule, profile: cloud.Arg[*profile](r, "vmprofileid"), interval: 30, state: fresh,
	}
	switch {
	case groups.Any(r, func(other *group) bool { return other.rule == rule }):
		return cloud.Work{}, cloud.Invalid("an AutoScaleVmGroup is already attached to the lb rule, the existing vm group has to be first deleted")
	case rule.HasMembers():
		return cloud.Work{}, cloud.Invalid("there are Vms already bound to the specified LoadBalancing Rule. User bound Vms and AutoScaled Vm" +
			" Group cannot co-exist on a Load Balancing Rule")
	}
	if err := g.configure(r); err != nil {
		return cloud.Work{}, err
	}
	groups.Insert(r, g)
	return cloud.Work{Created: g, Abandon: func() { g.remove(r.Cloud) }, Finish: func() (cloud.Body, error) { return g.enter(r, enabled) }}, nil
}

// enter also does what the server's monitor would at its next round.
func (g *group) enter(r *cloud.Request, state string) (cloud.Body, error) {
	g.state = state
	reply := describeGroup(r, g)
	if members := g.members(r.Cloud); state == enabled {
		for _, vm := range members[min(g.most, len(members)):] {
			instance.Expunge(r.Cloud, vm)
		}
		g.state = scaling
		g.grow(r, g.least-g.available(r.Cloud))
	}
	return cloud.Wrap("autoscalevmgroup", reply)
}

// grow starts instances one after another. Like the server, it goes on if the group is disabled or deleted meanwhile.
func (g *group) grow(r *cloud.Request, missing int) {
	if missing > 0 {
		if vm, err := instance.Launch(r, "autoScaleVm-"+uuid.NewString(), g.Owner, g.profile.offering, g.profile.template, g.rule.Network()); err == nil {
			vm.ScaledBy, vm.State = &g.Record, instance.Starting
			r.AfterBoot(func() {
				if !vm.Removed {
					vm.State = instance.Running
					g.rule.Join(vm)
				}
				g.grow(r, missing-1)
			})
			return
		}
	}
	if g.state == scaling {
		g.state = enabled
	}
}

func switchGroup(to string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		g := cloud.Arg[*group](r, "id")
		if g.state == fresh || g.state == scaling && to == enabled {
			return nil, cloud.Invalid("A AutoScale Vm Group which is in state %s cannot be switched.", g.state)
		}
		return g.enter(r, to)
	}
}

func updateGroup(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*group](r, "id")
	physical := r.HasAny("minmembers", "maxmembers", "scaleuppolicyids", "scaledownpolicyids") || r.IntegerOr("interval", g.interval) != g.interval
	if physical && g.state != disabled {
		return nil, cloud.Invalid("An AutoScale Vm Group can be updated with minMembers/maxMembers/Interval only when it is in disabled state")
	}
	next := *g
	if err := next.configure(r); err != nil {
		return nil, err
	}
	*g = next
	return cloud.Wrap("autoscalevmgroup", describeGroup(r, g))
}

func deleteGroup(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*group](r, "id")
	switch members := len(g.members(r.Cloud)); {
	case r.Flag("cleanup") || g.state == fresh:
	case g.state != disabled:
		return nil, cloud.Invalid("Cannot delete autoscale vm group id : %d because it is in %s state. Please disable it or pass cleanup=true"+
			" flag which will destroy all VMs.", g.Number, g.state)
	case members > 0:
		return nil, cloud.Invalid("Cannot delete autoscale vm group id : %d because there are %d VMs. Please remove the VMs or pass"+
			" cleanup=true flag which will destroy all VMs.", g.Number, members)
	}
	g.remove(r.Cloud)
	return cloud.Success()
}

func (g *group) remove(c *cloud.Cloud) {
	for _, vm := range g.members(c) {
		instance.Expunge(c, vm)
	}
	groups.Remove(c, g)
}
