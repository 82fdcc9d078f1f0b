package infrastructure

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// TrafficType is what the server lists. The SDK's struct has the fields of another kind.
type TrafficType struct {
	ID                string `json:"id"`
	Type              string `json:"traffictype"`
	PhysicalNetworkID string `json:"physicalnetworkid"`
	HyperVLabel       string `json:"hypervnetworklabel"`
	KVMLabel          string `json:"kvmnetworklabel"`
	OVM3Label         string `json:"ovm3networklabel"`
	VMwareLabel       string `json:"vmwarenetworklabel"`
	XenLabel          string `json:"xennetworklabel"`
}

const storageTraffic = "Storage"

var listTrafficTypes = api.Read(api.SDK.Usage.ListTrafficTypes, &cloudstack.ListTrafficTypesParams{})

// TrafficType reads a traffic type. Without its network's ID, it searches all networks.
func (c *Client) TrafficType(ctx context.Context, networkID, id string) (found *TrafficType, err error) {
	is := func(t *TrafficType) bool { return t.ID == id }
	if networkID == "" {
		found, err = c.trafficTypeAmong(ctx, physicalNetworks.List, is)
	} else {
		found, err = partOfPhysicalNetwork(ctx, c, listTrafficTypes, networkID, is)
	}
	if found == nil && err == nil {
		err = &api.NotFoundError{Kind: "traffic type", ID: id}
	}
	return found, err
}

// SearchTrafficTypes lists the traffic types of all physical networks. The kind of traffic stands for the name.
func (c *Client) SearchTrafficTypes(ctx context.Context, s api.Search) ([]*TrafficType, error) {
	return searchParts[TrafficType](ctx, c, listTrafficTypes, "traffictype", s)
}

func (c *Client) trafficTypeAmong(ctx context.Context, networks api.Request, is func(*TrafficType) bool) (*TrafficType, error) {
	networkIDs, err := c.API.ListIDs(ctx, networks)
	for _, networkID := range networkIDs {
		if found, err := partOfPhysicalNetwork(ctx, c, listTrafficTypes, networkID, is); found != nil || err != nil {
			return found, err
		}
	}
	return nil, err
}

func (c *Client) storageTrafficID(ctx context.Context, zoneID string) (string, error) {
	found, err := c.trafficTypeAmong(ctx, physicalNetworks.List.With("zoneid", zoneID), func(t *TrafficType) bool { return t.Type == storageTraffic })
	if found == nil {
		return "", err
	}
	return found.ID, err
}

// AddTrafficType gives a physical network a kind of traffic. Storage traffic takes
// the place of that which the server added when this client enabled the zone.
func (c *Client) AddTrafficType(ctx context.Context, network *cloudstack.PhysicalNetwork, p *cloudstack.AddTrafficTypeParams,
) (creation *api.Creation[TrafficType], err error) {
	kind, _ := p.GetTraffictype()
	err = c.inZone(ctx, network.Zoneid, func(build *zoneBuild) (err error) {
		if kind == storageTraffic && build.addedStorage != "" {
			if err := c.DeleteTrafficType(ctx, "", build.addedStorage); err != nil {
				return err
			}
			build.addedStorage = ""
		}
		creation, err = api.Create(ctx, c.API, api.Write(api.SDK.Usage.AddTrafficType, p), api.Recovery[TrafficType]{
			Description: fmt.Sprintf("%s traffic on physical network %q", kind, network.Name),
			Candidates:  listTrafficTypes.With("physicalnetworkid", network.Id),
			Matches:     func(t *TrafficType) bool { return t.Type == kind },
			Parent:      network.Id,
			Unique:      true,
		})
		return err
	})
	return creation, err
}

// UpdateTrafficType changes labels.
func (c *Client) UpdateTrafficType(ctx context.Context, p *cloudstack.UpdateTrafficTypeParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Usage.UpdateTrafficType, p))
}

// DeleteTrafficType takes a kind of traffic from a physical network.
func (c *Client) DeleteTrafficType(ctx context.Context, networkID, id string) error {
	return c.API.Remove(ctx, api.Write(api.SDK.Usage.DeleteTrafficType, api.SDK.Usage.NewDeleteTrafficTypeParams(id)), func(ctx context.Context) error {
		_, err := c.TrafficType(ctx, networkID, id)
		return err
	})
}

// IsKeptForOtherZones reports that the server refused to delete guest traffic only for the networks
// of other physical networks. It counts the whole cloud's, and deletes the traffic type with its own.
func (c *Client) IsKeptForOtherZones(ctx context.Context, networkID string, refusal error) bool {
	if !api.IsRefusal(refusal, "existing networks with this traffic type") {
		return false
	}
	own, err := core.Everywhere[cloudstack.Network]{
		List: catalog.Networks.List.With("physicalnetworkid", networkID), Display: "displaynetwork",
		Describe: func(n *cloudstack.Network) string { return n.Id },
	}.DescribeAll(ctx, c.Client)
	return err == nil && len(own) == 0
}

// AbandonTrafficType lets traffic that the server has kept go with its physical network.
func (c *Client) AbandonTrafficType(ctx context.Context, network *cloudstack.PhysicalNetwork, id string) error {
	return c.inZone(ctx, network.Zoneid, func(build *zoneBuild) error {
		build.abandoned = append(build.abandoned, id)
		return nil
	})
}

// CheckTrafficUnused refuses to take from a zone that has instances the traffic that its routers and system VMs depend on. The server would not.
func (c *Client) CheckTrafficUnused(ctx context.Context, network *cloudstack.PhysicalNetwork, kind string) error {
	if kind != "Management" && kind != storageTraffic {
		return nil
	}
	used, err := c.AnyEverywhere(ctx, catalog.Instances.List.With("zoneid", network.Zoneid))
	if used {
		return fmt.Errorf("the zone has instances, whose routers and system VMs need its %s traffic. Destroy the instances first,"+
			" or take this resource out of state", kind)
	}
	return err
}
