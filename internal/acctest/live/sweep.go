package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// kind is a type of object that the tests name. All else goes with one of these: rules and
// addresses with a network, ACLs with a VPC, policies with a volume, and the rest with an instance.
type kind struct {
	noun, list, remove string
	listParams         []string
	// byOwner marks a command that must be told the project.
	byOwner bool
	// removeParams go with the ID.
	removeParams []string
	// optional marks a kind whose commands a server or a role may lack.
	optional bool
	// global marks a kind that has no owner.
	global bool
}

// kinds has each one before those that it uses.
var kinds = []kind{
	{noun: "autoscale group", list: "listAutoScaleVmGroups", remove: "deleteAutoScaleVmGroup", removeParams: []string{"cleanup", "true"}},
	{noun: "autoscale policy", list: "listAutoScalePolicies", remove: "deleteAutoScalePolicy"},
	{noun: "counter", list: "listCounters", remove: "deleteCounter", global: true},
	{noun: "Kubernetes cluster", list: "listKubernetesClusters", remove: "deleteKubernetesCluster", optional: true},
	{noun: "Kubernetes version", list: "listKubernetesSupportedVersions", remove: "deleteKubernetesSupportedVersion", optional: true, global: true},
	{noun: "CNI configuration", list: "listCniConfiguration", remove: "deleteCniConfiguration", byOwner: true, optional: true},
	{noun: "bucket", list: "listBuckets", remove: "deleteBucket", optional: true},
	{noun: "webhook", list: "listWebhooks", remove: "deleteWebhook", optional: true},
	{noun: "custom action", list: "listCustomActions", remove: "deleteCustomAction", optional: true, global: true},
	{noun: "extension", list: "listExtensions", remove: "deleteExtension", removeParams: []string{"cleanup", "true"}, optional: true, global: true},
	{noun: "shared file system", list: "listSharedFileSystems", remove: "destroySharedFileSystem", optional: true,
		removeParams: []string{"forced", "true", "expunge", "true"}},
	{noun: "VPN user", list: "listVpnUsers", remove: "removeVpnUser", byOwner: true},
	{noun: "snapshot", list: "listSnapshots", remove: "deleteSnapshot"},
	{noun: "instance", list: "listVirtualMachines", remove: "destroyVirtualMachine"},
	{noun: "instance group", list: "listInstanceGroups", remove: "deleteInstanceGroup"},
	{noun: "volume", list: "listVolumes", remove: "deleteVolume"},
	{noun: "template", list: "listTemplates", remove: "deleteTemplate", listParams: []string{"templatefilter", "self", "showunique", "true"},
		removeParams: []string{"forced", "false"}},
	{noun: "ISO", list: "listIsos", remove: "deleteIso", listParams: []string{"isofilter", "self", "showunique", "true"}},
	{noun: "user data", list: "listUserData", remove: "deleteUserData", byOwner: true},
	{noun: "key pair", list: "listSSHKeyPairs", remove: "deleteSSHKeyPair", byOwner: true},
	{noun: "affinity group", list: "listAffinityGroups", remove: "deleteAffinityGroup"},
	{noun: "security group", list: "listSecurityGroups", remove: "deleteSecurityGroup"},
	{noun: "network", list: "listNetworks", remove: "deleteNetwork"},
	{noun: "VPC", list: "listVPCs", remove: "deleteVPC"},
	{noun: "VPN customer gateway", list: "listVpnCustomerGateways", remove: "deleteVpnCustomerGateway"},
	{noun: "certificate", list: "listSslCerts", remove: "deleteSslCert"},
	{noun: "service offering", list: "listServiceOfferings", remove: "deleteServiceOffering", global: true},
	{noun: "disk offering", list: "listDiskOfferings", remove: "deleteDiskOffering", global: true},
	{noun: "network offering", list: "listNetworkOfferings", remove: "deleteNetworkOffering", global: true},
	{noun: "VPC offering", list: "listVPCOfferings", remove: "deleteVPCOffering", global: true},
	{noun: "backup offering", list: "listBackupOfferings", remove: "deleteBackupOffering", optional: true, global: true},
	{noun: "backup repository", list: "listBackupRepositories", remove: "deleteBackupRepository", optional: true, global: true},
	{noun: "object store", list: "listObjectStoragePools", remove: "deleteObjectStoragePool", optional: true, global: true},
	{noun: "tariff", list: "quotaTariffList", remove: "quotaTariffDelete", optional: true, global: true},
	{noun: "OS category", list: "listOsCategories", remove: "deleteOsCategory", optional: true, global: true},
	{noun: "secondary storage", list: "listImageStores", remove: "deleteImageStore", optional: true, global: true},
	{noun: "cluster", list: "listClusters", remove: "deleteCluster", optional: true, global: true},
	{noun: "pod", list: "listPods", remove: "deletePod", optional: true, global: true},
	{noun: "physical network", list: "listPhysicalNetworks", remove: "deletePhysicalNetwork", optional: true, global: true},
	{noun: "zone", list: "listZones", remove: "deleteZone", global: true},
	{noun: "project", list: "listProjects", remove: "deleteProject", global: true},
	{noun: "account", list: "listAccounts", remove: "deleteAccount", listParams: []string{"listall", "true"}, global: true},
	{noun: "domain", list: "listDomains", remove: "deleteDomain", listParams: []string{"listall", "true"}, optional: true, global: true},
	{noun: "role", list: "listRoles", remove: "deleteRole", optional: true, global: true},
}

type row struct{ ID, Name, Username, State, Account, DomainID, ProjectID string }

// owner is an account, or else a project.
type owner struct{ account, accountID, domainID, projectID string }

func (o owner) params() []string {
	if o.projectID != "" {
		return []string{"projectid", o.projectID}
	}
	return []string{"account", o.account, "domainid", o.domainID}
}

// has is needed because some lists show what others have shared. Not every row names its project.
func (o owner) has(r *row) bool {
	if o.projectID != "" {
		return r.ProjectID == o.projectID || r.ProjectID == "" && (r.Account == "" || strings.HasPrefix(r.Account, "PrjAcct-"))
	}
	return r.ProjectID == "" && r.Account == o.account && r.DomainID == o.domainID
}

// Sweep deletes the objects of the caller's account and of the project whose names came
// from NewPrefix, and logs each. It goes on after a failure, and returns all that remain.
func (c *Client) Sweep(ctx context.Context, project string, log io.Writer) error {
	owners, err := c.owners(ctx, project)
	if err != nil {
		return err
	}
	var failures []error
	for _, k := range kinds {
		for _, o := range owners {
			failures = append(failures, c.sweep(ctx, k, o, log))
		}
	}
	return errors.Join(failures...)
}

func (c *Client) owners(ctx context.Context, project string) ([]owner, error) {
	accounts, err := List[row](ctx, c, "listAccounts")
	if err != nil {
		return nil, err
	}
	if len(accounts) != 1 {
		return nil, fmt.Errorf("cannot tell which of %d accounts is the caller's", len(accounts))
	}
	owners := []owner{{account: accounts[0].Name, accountID: accounts[0].ID, domainID: accounts[0].DomainID}}
	projectID, err := c.projectID(ctx, project)
	if projectID != "" {
		owners = append(owners, owner{projectID: projectID})
	}
	return owners, err
}

func (c *Client) sweep(ctx context.Context, k kind, o owner, log io.Writer) error {
	left, err := List[row](ctx, c, k.list, slices.Concat(k.listParams, k.scope(o))...)
	if err != nil && (!k.optional || !api.IsUnavailable(err)) {
		return err
	}
	for _, r := range left {
		r.Name = cmp.Or(r.Name, r.Username)
	}
	left = slices.DeleteFunc(left, func(r *row) bool {
		return !prefixed.MatchString(r.Name) || !k.global && !o.has(r) || r.State == "Expunging"
	})
	// One security group may name another, so refusals are tried again while others succeed.
	for {
		var refused []*row
		var failures []error
		for _, r := range left {
			command, params := k.removal(r, o)
			if _, err := c.Do(ctx, command, params...); err != nil {
				refused, failures = append(refused, r), append(failures, fmt.Errorf("%s %s remains: %w", k.noun, r.Name, err))
			} else {
				fmt.Fprintln(log, "deleted", k.noun, r.Name)
			}
		}
		if len(refused) == len(left) {
			return errors.Join(failures...)
		}
		left = refused
	}
}

func (k kind) scope(o owner) []string {
	switch {
	case k.global:
		return nil
	case k.list == "listSslCerts" && o.projectID == "":
		return []string{"accountid", o.accountID}
	}
	return o.params()
}

func (k kind) removal(r *row, o owner) (command string, params []string) {
	params = append([]string{"id", r.ID}, k.removeParams...)
	switch k.remove {
	case "deleteSSHKeyPair":
		params = []string{"name", r.Name}
	case "removeVpnUser":
		params = []string{"username", r.Name}
	case "destroyVirtualMachine":
		if r.State == "Destroyed" {
			return "expungeVirtualMachine", params
		}
		params = append(params, "expunge", "true")
	}
	if k.byOwner && o.projectID != "" {
		params = append(params, o.params()...)
	}
	return k.remove, params
}
