package datasources

import (
	"context"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/userdata"
)

type (
	counter      = cloudstack.Counter
	condition    = cloudstack.Condition
	scalePolicy  = cloudstack.AutoScalePolicy
	scaleProfile = autoscale.AutoscaleProfile
	scaleGroup   = cloudstack.AutoScaleVmGroup
)

// ownerFields names the owner as 0.6.0 did for these types.
func ownerFields[T any](owner func(*T) (account, domainID string, project api.Named)) []lookup.Field[T] {
	return []lookup.Field[T]{
		lookup.String("account_name", "The owning account.", func(o *T) string { account, _, _ := owner(o); return account }),
		lookup.String("domain_id", "The ID of the owner's domain.", func(o *T) string { _, domainID, _ := owner(o); return domainID }),
		lookup.String("project", "The name of the owning project.", func(o *T) string { _, _, project := owner(o); return project.Name }),
		lookup.String("project_id", "The ID of the owning project.", func(o *T) string { _, _, project := owner(o); return project.ID }).
			NullIf(types.StringValue(""), types.StringNull()),
	}
}

var counters = &lookup.Kind[counter]{
	Name: "counter",
	Finds: "Finds a measure that autoscale conditions can test." +
		" Each kind of load balancer has its own counters under the same names, so filter by `counter_provider` too.",
	Noun:        "counter",
	NamesRepeat: true,
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*counter, error) {
		return c.Autoscale.SearchCounters(ctx, q.Search)
	},
	Fields: []lookup.Field[counter]{
		lookup.String("id", "ID of the counter.", func(c *counter) string { return c.Id }),
		lookup.String("name", "Name of the counter.", func(c *counter) string { return c.Name }),
		lookup.String("source", "What measures it, such as `CPU`.", func(c *counter) string { return c.Source }),
		lookup.String("value", "The source's name for the measure.", func(c *counter) string { return c.Value }),
		lookup.String("counter_provider", "The provider of the balancers that can use it.", func(c *counter) string { return c.Provider }),
	},
}

var conditions = &lookup.Kind[condition]{
	Name:  "condition",
	Finds: "Finds an autoscale condition.",
	Noun:  "condition",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*condition, error) {
		return c.Autoscale.SearchConditions(ctx, q.Search)
	},
	Fields: append(ownerFields(func(c *condition) (string, string, api.Named) {
		return c.Account, c.Domainid, api.Named{ID: c.Projectid, Name: c.Project}
	}),
		lookup.String("id", "ID of the condition.", func(c *condition) string { return c.Id }),
		lookup.String("counter_id", "The ID of the counter.", func(c *condition) string { return c.Counterid }),
		lookup.String("relational_operator", "`GT`, `GE`, `LT`, `LE` or `EQ`.", func(c *condition) string { return c.Relationaloperator }),
		lookup.Int64("threshold", "The value to compare with.", func(c *condition) int64 { return c.Threshold }),
	),
}

var scalePolicies = &lookup.Kind[scalePolicy]{
	Name:        "autoscale_policy",
	Finds:       "Finds an autoscale policy.",
	Noun:        "autoscale policy",
	NamesRepeat: true,
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*scalePolicy, error) {
		return c.Autoscale.SearchAutoscalePolicies(ctx, q.Search)
	},
	Fields: append(ownerFields(func(p *scalePolicy) (string, string, api.Named) {
		return p.Account, p.Domainid, api.Named{ID: p.Projectid, Name: p.Project}
	}),
		lookup.String("id", "ID of the policy.", func(p *scalePolicy) string { return p.Id }),
		lookup.String("name", "Name of the policy.", func(p *scalePolicy) string { return p.Name }),
		lookup.String("action", "`SCALEUP` or `SCALEDOWN`.", func(p *scalePolicy) string { return p.Action }),
		lookup.Int64("duration", "For how many seconds the conditions must hold.", func(p *scalePolicy) int { return p.Duration }),
		lookup.Int64("quiet_time", "For how many seconds it rests after it has acted.", func(p *scalePolicy) int { return p.Quiettime }),
		lookup.StringSet("condition_ids", "The IDs of its conditions.", autoscale.ConditionIDs),
	),
}

var scaleProfiles = &lookup.Kind[scaleProfile]{
	Name:  "autoscale_vm_profile",
	Finds: "Finds what the instances of an autoscale group are made from.",
	Noun:  "autoscale profile",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*scaleProfile, error) {
		found, err := c.Autoscale.SearchAutoscaleProfiles(ctx, q.Search)
		for _, p := range found {
			// Registered content is copied into the profile, and may be write-only too.
			if userdata.IsWriteOnly(p.Userdatadetails) || p.Userdataid != "" {
				p.Userdata = ""
			}
		}
		return found, err
	},
	Fields: append(ownerFields(func(p *scaleProfile) (string, string, api.Named) {
		return p.Account, p.Domainid, api.Named{ID: p.Projectid, Name: p.Project}
	}),
		lookup.String("id", "ID of the profile.", func(p *scaleProfile) string { return p.Id }),
		lookup.String("service_offering", "The ID of the service offering.", func(p *scaleProfile) string { return p.Serviceofferingid }),
		lookup.String("template", "The ID of the template.", func(p *scaleProfile) string { return p.Templateid }),
		lookup.String("zone", "The ID of the zone.", func(p *scaleProfile) string { return p.Zoneid }),
		lookup.String("destroy_vm_grace_period", "How long an instance may finish its connections.", func(p *scaleProfile) string {
			return (time.Duration(p.Expungevmgraceperiod) * time.Second).String()
		}),
		lookup.StringMap("other_deploy_params", "Further parameters for the instances.", func(p *scaleProfile) map[string]string { return p.Otherdeployparams }),
		lookup.StringMap("counter_param_list", "How SNMP counters are read.", func(p *scaleProfile) map[string]string { return p.CounterParams }),
		lookup.String("user_data", "The profile's own user data, in base64."+omitsWriteOnly,
			func(p *scaleProfile) string { return p.Userdata }).NullIf(types.StringValue(""), types.StringNull()),
		lookup.StringMap("user_data_details", "The values of the user data's variables.", func(p *scaleProfile) map[string]string {
			variables, _ := userdata.ParseVariables(p.Userdatadetails)
			return variables
		}),
		lookup.Bool("display", "Whether users see it.", func(p *scaleProfile) bool { return !p.Hidden }),
	),
}

var scaleGroups = &lookup.Kind[scaleGroup]{
	Name:        "autoscale_vm_group",
	Finds:       "Finds an autoscale group.",
	Noun:        "autoscale group",
	NamesRepeat: true,
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*scaleGroup, error) {
		return c.Autoscale.SearchAutoscaleGroups(ctx, q.Search)
	},
	Created: func(g *scaleGroup) string { return g.Created },
	Fields: append(ownerFields(func(g *scaleGroup) (string, string, api.Named) {
		return g.Account, g.Domainid, api.Named{ID: g.Projectid, Name: g.Project}
	}),
		lookup.String("id", "ID of the group.", func(g *scaleGroup) string { return g.Id }),
		lookup.String("name", "Name of the group.", func(g *scaleGroup) string { return g.Name }),
		lookup.String("lbrule_id", "The ID of the load balancer rule.", func(g *scaleGroup) string { return g.Lbruleid }),
		lookup.String("vm_profile_id", "The ID of the profile.", func(g *scaleGroup) string { return g.Vmprofileid }),
		lookup.Int64("min_members", "The smallest number of instances.", func(g *scaleGroup) int { return g.Minmembers }),
		lookup.Int64("max_members", "The largest number of instances.", func(g *scaleGroup) int { return g.Maxmembers }),
		lookup.Int64("available_virtual_machine_count", "How many instances it has.", func(g *scaleGroup) int { return g.Availablevirtualmachinecount }),
		lookup.Int64("interval", "The seconds between measurements.", func(g *scaleGroup) int { return g.Interval }),
		lookup.StringSet("scaleup_policy_ids", "The IDs of the policies that add an instance.",
			func(g *scaleGroup) []string { return autoscale.PolicyIDs(g.Scaleuppolicies) }),
		lookup.StringSet("scaledown_policy_ids", "The IDs of those that take one away.",
			func(g *scaleGroup) []string { return autoscale.PolicyIDs(g.Scaledownpolicies) }),
		lookup.String("state", "The state, such as `ENABLED`, `SCALING` or `DISABLED`.", func(g *scaleGroup) string { return g.State }),
	),
}
