package planning

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// parentKinds are those of which the server joins an object only to others of its own zone and owner.
var parentKinds = []string{
	"cluster", "pod", "instance", "load balancer rule", "network", "private gateway", "public IP address", "volume", "VPC", "VPN gateway",
}

// parent is where such an object is.
type parent struct {
	ProjectID, Project, Account, DomainID, ZoneID, ZoneName string
}

// RefuseDistantParents refuses to put an object into another zone or project than one that it refers to. Each replacement is held to that.
func (p *Planner[M]) RefuseDistantParents(ctx context.Context) {
	moved := map[string]string{}
	for _, argument := range []string{"zone", "zone_id", "project", "project_id", "account", "domain_id"} {
		if to := raw.Text(raw.At(p.change.Config, argument)); to != "" && to != raw.Text(raw.At(p.change.Prior, argument)) {
			moved[argument] = to
		}
	}
	if len(moved) == 0 {
		return
	}
	parents := map[string]string{}
	collectIDs("", p.change.Config, parents)
	for _, id := range slices.Sorted(maps.Keys(parents)) {
		kind := parents[id]
		if !slices.Contains(parentKinds, kind) || p.Diagnostics.HasError() {
			continue
		}
		// The apply reports an object that cannot be read.
		found, err := api.Finder[parent]{Kind: kind, List: catalog.Lists()[kind], Unowned: kind == "cluster" || kind == "pod"}.Find(ctx, p.Client.API, "", id)
		for _, argument := range slices.Sorted(maps.Keys(moved)) {
			if err == nil && !p.isNear(found, kind, argument, moved[argument]) {
				p.AddError(errs.OnAttribute(argument, fmt.Errorf("the %s %s has another `%s` than %q, and the server needs both to have the same."+
					" Move both in one plan, or refer to another %[1]s", kind, id, argument, moved[argument])))
			}
		}
	}
}

func (p *Planner[M]) isNear(to *parent, kind, argument, value string) bool {
	switch {
	case argument == "zone" || argument == "zone_id":
		return to.ZoneID == "" || p.Means(value, api.Named{ID: to.ZoneID, Name: to.ZoneName})
	// An account can share its network with other accounts and with projects, and some kinds have no owner.
	case (kind == "network" || to.Account == "") && to.ProjectID == "":
		return true
	case argument == "account":
		return to.ProjectID == "" && strings.EqualFold(to.Account, value)
	case argument == "domain_id":
		return to.DomainID == value
	}
	return p.Means(value, api.Named{ID: to.ProjectID, Name: to.Project})
}
