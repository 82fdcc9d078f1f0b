package kubernetes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

// byNodeType returns a map argument with its keys in lower case.
func byNodeType(argument types.Map) map[string]string {
	lowered := map[string]string{}
	for nodeType, reference := range values.ToMap(argument) {
		lowered[strings.ToLower(nodeType)] = reference
	}
	return lowered
}

// sharedOffering returns what service_offering stands for: the offering of the nodes that node_offerings does not name.
// The cluster's default offering may be one that no node has any more.
func (m *clusterModel) sharedOffering(k *kubernetes.Cluster) (shared api.Named) {
	named, held := byNodeType(m.NodeOfferings), k.NodeOfferings()
	for _, nodeType := range slices.Sorted(maps.Keys(held)) {
		if named[nodeType] == "" && (shared.ID == "" || held[nodeType].Is(m.Offering.ValueString())) {
			shared = held[nodeType]
		}
	}
	if m.Offering.IsNull() && slices.Contains(slices.Collect(maps.Values(held)), k.Offering()) {
		return k.Offering()
	}
	return shared
}

func (m *clusterModel) readOfferings(k *kubernetes.Cluster) {
	shared, held := m.sharedOffering(k), k.NodeOfferings()
	if shared.ID != "" {
		m.Offering = values.NameOrID(m.Offering, shared)
	}
	offerings := values.ToMap(m.NodeOfferings)
	for key, written := range offerings {
		if offering, has := held[strings.ToLower(key)]; has {
			offerings[key] = values.NameOrID(types.StringValue(written), offering).ValueString()
			delete(held, strings.ToLower(key))
		}
	}
	for nodeType, offering := range held {
		if offering != shared {
			offerings[nodeType] = cmp.Or(offering.Name, offering.ID)
		}
	}
	m.NodeOfferings = values.Map(m.NodeOfferings, offerings)
}

// resolveAll turns the values of a map by type of node into IDs.
func resolveAll(ctx context.Context, argument string, references types.Map, resolve kit.Resolver) (map[string]string, error) {
	ids := byNodeType(references)
	for nodeType, reference := range ids {
		var err error
		if ids[nodeType], err = kit.Resolve(ctx, argument, types.StringValue(reference), resolve, nil); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// offeringChanges returns a target that gives each node the planned offering.
func offeringChanges(ctx context.Context, o *kit.Operation, k *kubernetes.Cluster, plan *clusterModel) (to kubernetes.ClusterTarget, err error) {
	to.Offerings = map[string]string{}
	named := byNodeType(plan.NodeOfferings)
	for nodeType, held := range k.NodeOfferings() {
		argument, wanted := "service_offering", plan.Offering
		if named[nodeType] != "" {
			argument, wanted = "node_offerings", types.StringValue(named[nodeType])
		}
		// An offering that has been retired can no longer be resolved.
		if held.Is(wanted.ValueString()) {
			continue
		}
		if to.Offerings[nodeType], err = kit.Resolve(ctx, argument, wanted, kit.InZone(k.Zoneid, o.Client.Offerings.ServiceOfferingID), nil); err != nil {
			return to, err
		}
	}
	to.OfferingID = to.Offerings[kubernetes.WorkerNode]
	for nodeType, held := range k.NodeOfferings() {
		if cmp.Or(to.Offerings[nodeType], held.ID) != to.OfferingID {
			to.OfferingID = ""
		}
	}
	return to, nil
}
