package identity

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// totals count what a domain, an account or a project owns.
type totals struct {
	Instances *int `json:"vmtotal,omitempty"`
	Volumes   *int `json:"volumetotal,omitempty"`
	Networks  *int `json:"networktotal,omitempty"`
}

func totalsOf(r *cloud.Request, counted func(*cloud.Account) bool) totals {
	if slices.Equal(r.List("details"), []string{"min"}) {
		return totals{}
	}
	byKind := map[string]int{}
	for o := range r.Objects() {
		if row := o.Row(); !row.Removed && row.Owner != nil && counted(row.Owner) {
			byKind[row.Kind.Name]++
		}
	}
	return totals{new(byKind["vm"]), new(byKind["volume"]), new(byKind["network"])}
}

// ownedTotals adds what a domain's reply lacks.
type ownedTotals struct {
	totals
	Running int `json:"vmrunning,omitempty"`
}

func totalsOwnedBy(r *cloud.Request, owner *cloud.Account) ownedTotals {
	owned := ownedTotals{totals: totalsOf(r, func(a *cloud.Account) bool { return a == owner })}
	if owned.Instances != nil {
		owned.Running = len(cloud.RunningInstances.Ask(r, owner))
	}
	return owned
}
