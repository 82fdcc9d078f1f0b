package infrastructure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// Dedication reserves a place for a domain, or for one of its accounts.
type Dedication struct {
	Place
	Owner           api.Owner
	AffinityGroupID string
}

// dedicationRow is what each of the four commands lists. It has the ID of one level only.
type dedicationRow struct {
	ZoneID, PodID, ClusterID, HostID     string
	DomainID, AccountID, AffinityGroupID string
}

type dedicationCommands struct{ list, dedicate, release command }

var dedications = map[Level]dedicationCommands{
	ZoneLevel: {
		commandOf(api.Read, api.SDK.Zone.ListDedicatedZones),
		commandOf(api.Write, api.SDK.Zone.DedicateZone), commandOf(api.Write, api.SDK.Zone.ReleaseDedicatedZone),
	},
	PodLevel: {
		commandOf(api.Read, api.SDK.Pod.ListDedicatedPods),
		commandOf(api.Write, api.SDK.Pod.DedicatePod), commandOf(api.Write, api.SDK.Pod.ReleaseDedicatedPod),
	},
	ClusterLevel: {
		commandOf(api.Read, api.SDK.Cluster.ListDedicatedClusters),
		commandOf(api.Write, api.SDK.Cluster.DedicateCluster), commandOf(api.Write, api.SDK.Cluster.ReleaseDedicatedCluster),
	},
	HostLevel: {
		commandOf(api.Read, api.SDK.Host.ListDedicatedHosts),
		commandOf(api.Write, api.SDK.Host.DedicateHost), commandOf(api.Write, api.SDK.Host.ReleaseDedicatedHost),
	},
}

// dedicationLock covers them all, since an owner's dedications share an affinity group, which the first makes and the last deletes.
const dedicationLock = "dedications"

func (c *Client) listDedications(ctx context.Context, level Level, list api.Request) (all []*Dedication, _ error) {
	rows, err := api.List[dedicationRow](ctx, c.API, list)
	for _, row := range rows {
		held := &Dedication{Place{level, cmp.Or(row.ZoneID, row.PodID, row.ClusterID, row.HostID)}, api.Owner{DomainID: row.DomainID}, row.AffinityGroupID}
		if row.AccountID != "" {
			account, err := catalog.Accounts.Find(ctx, c.API, "", row.AccountID)
			if err != nil {
				// The text alone is passed on, since a missing account must not read as a missing dedication.
				return nil, fmt.Errorf("cannot read the account that %s %s is dedicated to: %s", level, held.ID, err.Error())
			}
			held.Owner.Account = account.Name
		}
		all = append(all, held)
	}
	return all, err
}

func (c *Client) dedicationsOn(ctx context.Context, levels []Level) (all []*Dedication, _ error) {
	for _, level := range levels {
		found, err := c.listDedications(ctx, level, dedications[level].list())
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// DedicationOf is nil for a place that is open to all, or is gone.
func (c *Client) DedicationOf(ctx context.Context, p Place) (*Dedication, error) {
	found, err := c.listDedications(ctx, p.Level, dedications[p.Level].list.at(p))
	if i := slices.IndexFunc(found, func(d *Dedication) bool { return d.Place == p }); i >= 0 {
		return found[i], err
	}
	if api.IsRefusal(err, "entity does not exist") {
		return nil, nil
	}
	return nil, err
}

func (c *Client) keyedDedication(p Place) keyed[Dedication] {
	return keyed[Dedication]{p.Key(), fmt.Sprintf("a dedication of %s %s", p.Level, p.ID), p.ID, func(ctx context.Context) (*Dedication, error) {
		held, err := c.DedicationOf(ctx, p)
		if held == nil && err == nil {
			err = &api.NotFoundError{Kind: "dedication", ID: p.Key()}
		}
		return held, err
	}}
}

// Dedication reads that of a place. id is the place's key, or provisional.
func (c *Client) Dedication(ctx context.Context, p Place, id string) (*Dedication, error) {
	return c.keyedDedication(p).find(ctx, c, "dedication", id)
}

// SearchDedications lists those of all levels. A search by domain finds those of its accounts too.
func (c *Client) SearchDedications(ctx context.Context, s api.Search) ([]*Dedication, error) {
	all, err := c.dedicationsOn(ctx, Levels)
	return slices.DeleteFunc(all, func(d *Dedication) bool { return !ownerMatches(s, d.Owner) }), err
}

// Dedicate reserves a place that is open to all.
func (c *Client) Dedicate(ctx context.Context, p Place, to api.Owner) (*api.Creation[Dedication], error) {
	check := func() error { return c.checkAbsorbsNothing(ctx, p, to) }
	return c.keyedDedication(p).create(ctx, c, dedicationLock, check, dedications[p.Level].dedicate.at(p).OwnedBy(to))
}

// checkAbsorbsNothing looks for the owner's dedications inside a place. The server would delete those without a word.
func (c *Client) checkAbsorbsNothing(ctx context.Context, p Place, to api.Owner) error {
	lower, err := c.dedicationsOn(ctx, Levels[slices.Index(Levels, p.Level)+1:])
	var absorbed []string
	for _, other := range lower {
		if !sameOwner(other.Owner, to) {
			continue
		}
		inside, err := c.contains(ctx, p, other.Place)
		if err != nil {
			return err
		}
		if inside {
			absorbed = append(absorbed, fmt.Sprintf("%s %s", other.Level, other.ID))
		}
	}
	if len(absorbed) > 0 {
		return fmt.Errorf("dedicating the %s would delete the same owner's dedication of %s; release that first", p.Level, core.Enumerate(absorbed))
	}
	return err
}

// ErrGroupInUse refuses to release an owner's last dedication.
var ErrGroupInUse = errors.New("it is its owner's last dedication, so the server would delete their affinity group")

func (c *Client) checkGroupSpared(ctx context.Context, held *Dedication) error {
	all, err := c.dedicationsOn(ctx, Levels)
	if err != nil || slices.ContainsFunc(all, func(d *Dedication) bool { return d.Place != held.Place && d.AffinityGroupID == held.AffinityGroupID }) {
		return err
	}
	members, err := core.Everywhere[cloudstack.VirtualMachine]{
		List: catalog.Instances.List.With("affinitygroupid", held.AffinityGroupID),
		Describe: func(vm *cloudstack.VirtualMachine) string {
			if catalog.Destroyed(vm) {
				return ""
			}
			return fmt.Sprintf("instance %q (%s)", vm.Name, vm.Id)
		},
	}.DescribeAll(ctx, c.Client)
	if members = slices.DeleteFunc(members, func(text string) bool { return text == "" }); len(members) > 0 {
		return fmt.Errorf("%w, which holds %s. Take them out of the group first", ErrGroupInUse, core.Enumerate(members))
	}
	if api.IsRefusal(err, "entity does not exist") {
		return nil
	}
	return err
}

// Rededicate gives a place another owner, or opens it to all if that is empty. force lets the affinity group go while it has instances.
func (c *Client) Rededicate(ctx context.Context, p Place, to api.Owner, force bool) error {
	return c.API.InTurn(ctx, dedicationLock, func(ctx context.Context) error {
		held, err := c.DedicationOf(ctx, p)
		var from api.Owner
		if held != nil {
			from = held.Owner
		}
		if err != nil || sameOwner(from, to) {
			return err
		}
		if held != nil && !force {
			err = c.checkGroupSpared(ctx, held)
		}
		if err == nil && to != nobody {
			err = c.checkAbsorbsNothing(ctx, p, to)
		}
		if err != nil {
			return err
		}
		return c.handOver(ctx, from, to, func(owner api.Owner) error {
			if owner == nobody {
				return c.release(ctx, p)
			}
			return c.changeDedication(ctx, p, dedications[p.Level].dedicate.at(p).OwnedBy(owner), owner)
		})
	})
}

func (c *Client) changeDedication(ctx context.Context, p Place, req api.Request, to api.Owner) error {
	_, err := c.API.Change(ctx, req, func(ctx context.Context) (bool, error) {
		held, err := c.DedicationOf(ctx, p)
		return held == nil && to == nobody || held != nil && sameOwner(held.Owner, to), err
	})
	return err
}

// suffixGrace lets a zone get its DNS suffix back after an interrupt, since nothing else may remember it.
const suffixGrace = 10 * time.Second

// release gives a zone back the DNS suffix that the server clears along with its dedication.
func (c *Client) release(ctx context.Context, p Place) error {
	req := dedications[p.Level].release.at(p)
	if p.Level != ZoneLevel {
		return c.changeDedication(ctx, p, req, nobody)
	}
	zone, err := c.Zone(ctx, p.ID)
	if err != nil {
		return err
	}
	if zone.Domain == "" {
		return c.changeDedication(ctx, p, req, nobody)
	}
	ctx, cancel := api.WithGracePeriod(ctx, suffixGrace)
	defer cancel()
	if err := c.changeDedication(ctx, p, req, nobody); err != nil {
		return err
	}
	update := api.SDK.Zone.NewUpdateZoneParams(p.ID)
	update.SetDomain(zone.Domain)
	if err := c.UpdateZone(ctx, update); err != nil {
		return fmt.Errorf("the release cleared the zone's DNS suffix %q, which must be set again: %w", zone.Domain, err)
	}
	return nil
}
