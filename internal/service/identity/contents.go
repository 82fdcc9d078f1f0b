package identity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// AccountContents names what the deletion of an account would erase, other than the user that is given.
// Its limits, its memberships and its permissions are left out: they say only what the account itself may do.
func (c *Client) AccountContents(ctx context.Context, a *cloudstack.Account, firstUserID string) ([]string, error) {
	held, err := c.contentsOf(ctx, api.Owner{Account: a.Name, DomainID: a.Domainid}, listCertificates.With("accountid", a.Id), func(row *core.Held) bool {
		return row.AccountID == a.Id || row.Account == a.Name && cmp.Or(row.DomainID, a.Domainid) == a.Domainid
	})
	for _, user := range a.User {
		if user.Id != firstUserID && user.Email != kubernetesUserEmail {
			held = append(held, fmt.Sprintf("user %q", user.Username))
		}
	}
	return held, err
}

// kubernetesUserEmail marks the user that the server adds to an account for its Kubernetes clusters, and that outlasts them.
const kubernetesUserEmail = "kubeadmin"

// ProjectContents names what a project owns. Even without cleanup, the server would erase some of that, such as its snapshots.
func (c *Client) ProjectContents(ctx context.Context, p *cloudstack.Project) ([]string, error) {
	return c.contentsOf(ctx, api.Owner{ProjectID: p.Id}, listCertificates.With("projectid", p.Id), func(row *core.Held) bool {
		// Some replies have the project's hidden account in its place.
		return row.ProjectID == p.Id || row.Account != "" && row.Account == p.Projectaccountname && row.DomainID == p.Domainid
	})
}

// DomainContents names what the server deletes with a domain, even without cleanup.
func (c *Client) DomainContents(ctx context.Context, id string) ([]string, error) {
	lists := catalog.Lists()
	scope, value := "domainid", id
	if c.IsDomainAdmin(ctx) {
		// It may name only its own domain, and those above.
		scope, value = "isrecursive", "true"
	}
	contents := []core.Content{
		{Kind: "service offering", List: lists["service offering"].With(scope, value)},
		{Kind: "disk offering", List: lists["disk offering"].With(scope, value)},
		{Kind: "network offering", List: lists["network offering"]}, {Kind: "VPC offering", List: lists["VPC offering"]},
	}
	return c.Contents(ctx, func(kind string, row *core.Held) bool {
		// It deletes an unused network or VPC offering even if other domains have it too.
		return row.DomainID == id && !goesWithParent(kind, row) || (kind == "network offering" || kind == "VPC offering") && strings.Contains(row.DomainID, id)
	}, append(contents, dedicated()...)...)
}

var listCertificates = api.Read(api.SDK.LoadBalancer.ListSslCerts, &cloudstack.ListSslCertsParams{})

// The kinds of which only some rows count.
const (
	publicAddress  = "public IP address"
	dedicatedRange = "dedication of the IP range from"
	securityGroup  = "security group"
)

// goesWithParent reports what the server makes and deletes by itself, along with an instance, a network or the owner.
func goesWithParent(kind string, row *core.Held) bool {
	switch kind {
	case securityGroup:
		return row.Name == "default"
	case publicAddress:
		return row.IsSourceNAT
	case dedicatedRange:
		return !row.ForVirtualNetwork
	}
	return row.Type == "ROOT"
}

func (c *Client) contentsOf(ctx context.Context, owner api.Owner, certificates api.Request, owns func(*core.Held) bool) ([]string, error) {
	// The lists also hold what the owner may only use.
	counts := func(kind string, row *core.Held) bool { return owns(row) && !goesWithParent(kind, row) }
	scoped := func(list api.Request) api.Request { return list.With("listall", "true").OwnedBy(owner) }
	contents := ownable()
	for i, content := range contents {
		contents[i].List = scoped(content.List)
	}
	held, err := c.Contents(ctx, counts, slices.Concat(contents, []core.Content{{Kind: "certificate", List: certificates}}, dedicated())...)
	if err != nil || len(held) == 0 {
		return nil, err
	}
	// An instance's group is made for it and outlasts it. Without instances a group is only a name, which must not bar the deletion.
	groups := core.Content{Kind: "instance group", List: scoped(api.Read(api.SDK.VMGroup.ListInstanceGroups, &cloudstack.ListInstanceGroupsParams{}))}
	named, err := c.Contents(ctx, func(kind string, row *core.Held) bool { return row.Name != "" && counts(kind, row) }, groups)
	return append(held, named...), err
}

func addressOf(row *core.Held) string { return cmp.Or(row.IPAddress, row.IP6Address) }

// ownable holds the kinds that are listed by their owner.
func ownable() (contents []core.Content) {
	for _, kind := range []string{
		"instance", "volume", "snapshot", "network", "VPC", securityGroup, "affinity group", "user data", "CNI configuration",
		"customer gateway", "autoscale profile",
	} {
		contents = append(contents, core.Content{Kind: kind, List: catalog.Lists()[kind]})
	}
	addresses := api.Read(api.SDK.Address.ListPublicIpAddresses, &cloudstack.ListPublicIpAddressesParams{}).With("forvirtualnetwork", "true")
	return append(contents, []core.Content{
		{Kind: "template", List: catalog.ListTemplates("self")},
		{Kind: "ISO", List: catalog.ListISOs("self")},
		{Kind: "bucket", List: api.Read(api.SDK.ObjectStore.ListBuckets, &cloudstack.ListBucketsParams{})},
		{Kind: "shared file system", List: api.Read(api.SDK.SharedFileSystem.ListSharedFileSystems, &cloudstack.ListSharedFileSystemsParams{})},
		{Kind: "Kubernetes cluster", List: api.Read(api.SDK.Kubernetes.ListKubernetesClusters, &cloudstack.ListKubernetesClustersParams{})},
		{Kind: "key pair", List: api.Read(api.SDK.SSH.ListSSHKeyPairs, &cloudstack.ListSSHKeyPairsParams{})},
		{Kind: "autoscale group", List: api.Read(api.SDK.AutoScale.ListAutoScaleVmGroups, &cloudstack.ListAutoScaleVmGroupsParams{})},
		{Kind: "autoscale policy", List: api.Read(api.SDK.AutoScale.ListAutoScalePolicies, &cloudstack.ListAutoScalePoliciesParams{})},
		{Kind: "autoscale condition", List: api.Read(api.SDK.AutoScale.ListConditions, &cloudstack.ListConditionsParams{})},
		{Kind: "VPN user", List: catalog.VpnUsers.List, Label: func(row *core.Held) string { return row.Username }},
		{Kind: "webhook", List: api.Read(api.SDK.Webhook.ListWebhooks, &cloudstack.ListWebhooksParams{})},
		{Kind: publicAddress, List: addresses.With("state", "Allocated"), Label: addressOf},
		{Kind: "reserved IP address", List: addresses.With("state", "Reserved"), Label: addressOf},
	}...)
}

// dedicated holds what an operator can keep for a tenant. With the tenant, the server deletes subnets and peers, and opens the rest to everybody.
// The lists are those of the whole cloud, since the commands differ in what they take an owner to mean.
func dedicated() []core.Content {
	place := func(level string, list api.Request) core.Content {
		return core.Content{Kind: "dedication of the " + level, List: list, Label: func(row *core.Held) string {
			return cmp.Or(row.HostName, row.ClusterName, row.PodName, row.ZoneName)
		}}
	}
	return []core.Content{
		{
			Kind: "zone IPv4 subnet", List: api.Read(api.SDK.Zone.ListIpv4SubnetsForZone, &cloudstack.ListIpv4SubnetsForZoneParams{}),
			Label: func(row *core.Held) string { return row.Subnet },
		},
		{Kind: "BGP peer", List: api.Read(api.SDK.BGPPeer.ListBgpPeers, &cloudstack.ListBgpPeersParams{}), Label: addressOf},
		{
			Kind: dedicatedRange, List: api.Read(api.SDK.VLAN.ListVlanIpRanges, &cloudstack.ListVlanIpRangesParams{}),
			Label: func(row *core.Held) string { return row.StartIP },
		},
		{
			Kind: "dedication of the guest VLANs", List: api.Read(api.SDK.VLAN.ListDedicatedGuestVlanRanges, &cloudstack.ListDedicatedGuestVlanRangesParams{}),
			Label: func(row *core.Held) string { return row.GuestVLANRange },
		},
		place("zone", api.Read(api.SDK.Zone.ListDedicatedZones, &cloudstack.ListDedicatedZonesParams{})),
		place("pod", api.Read(api.SDK.Pod.ListDedicatedPods, &cloudstack.ListDedicatedPodsParams{})),
		place("cluster", api.Read(api.SDK.Cluster.ListDedicatedClusters, &cloudstack.ListDedicatedClustersParams{})),
		place("host", api.Read(api.SDK.Host.ListDedicatedHosts, &cloudstack.ListDedicatedHostsParams{})),
	}
}
