package service

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// Search selects objects that meet all of its conditions. The zero value selects
// the caller's own objects outside projects. Callers set only what a kind has.
type Search struct {
	ID string
	// Name is matched whole. Another letter case counts only if nothing has this one.
	Name string
	// ProjectID may be AnyProject.
	ProjectID string
	ZoneID    string
	Tags      map[string]string
	// AllAccounts adds the objects of other accounts that an administrator can see.
	AllAccounts bool
	// Deleted adds the objects that are deleted, though still listed.
	Deleted bool
}

// searchable says how one kind is listed.
type searchable[T any] struct {
	list request
	// nameParam and nameField are the parameter and the reply field, if not "name".
	nameParam, nameField string
	gone                 func(*T) bool
}

func (k searchable[T]) search(ctx context.Context, c *Client, s Search) ([]*T, error) {
	rows, err := c.listRows(ctx, k.request(s))
	if neverExisted(err, "id") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// The server's own matching is looser: substrings, any case, any of the tags.
	var exact, otherCase []*T
	for _, row := range rows {
		object, err := decodeRow[T](row)
		if err != nil {
			return nil, err
		}
		if s.ID != "" && textField(row, "id") != s.ID || !hasTags(row, s.Tags) || !s.Deleted && k.gone != nil && k.gone(object) {
			continue
		}
		name := ""
		if s.Name != "" {
			name = textField(row, cmp.Or(k.nameField, "name"))
		}
		if name == s.Name {
			exact = append(exact, object)
		} else if strings.EqualFold(name, s.Name) {
			otherCase = append(otherCase, object)
		}
	}
	if len(exact) == 0 {
		return otherCase, nil
	}
	return exact, nil
}

func (k searchable[T]) request(s Search) request {
	req := k.list.withOptional("id", s.ID).withOptional(cmp.Or(k.nameParam, "name"), s.Name).
		withOptional("projectid", s.ProjectID).withOptional("zoneid", s.ZoneID)
	if s.AllAccounts || s.ProjectID != "" {
		req = req.with("listall", "true")
	}
	// The server takes several tags to mean any of them, so one narrows the most.
	if len(s.Tags) > 0 {
		key := slices.Min(slices.Collect(maps.Keys(s.Tags)))
		req = req.withMap("tags", map[string]string{"key": key, "value": s.Tags[key]})
	}
	return req
}

func hasTags(row json.RawMessage, wanted map[string]string) bool {
	if len(wanted) == 0 {
		return true
	}
	var object struct{ Tags []cloudstack.Tags }
	return json.Unmarshal(row, &object) == nil && carries(object.Tags, wanted)
}

// SearchInstances lists machines without their user data, and without the costly statistics unless asked.
func (c *Client) SearchInstances(ctx context.Context, s Search, statistics bool) ([]*cloudstack.VirtualMachine, error) {
	details := "group,nics,secgrp,tmpl,servoff,diskoff,backoff,iso,volume,affgrp"
	if statistics {
		details = "all"
	}
	list := encode(sdk.VirtualMachine.ListVirtualMachines, &cloudstack.ListVirtualMachinesParams{}).with("details", details)
	return searchable[cloudstack.VirtualMachine]{list: list, gone: instances.gone}.search(ctx, c, s)
}

// SearchInstancesWithUserData lists machines as Instance reads them.
func (c *Client) SearchInstancesWithUserData(ctx context.Context, s Search) ([]*cloudstack.VirtualMachine, error) {
	return searchable[cloudstack.VirtualMachine]{list: instances.list, gone: instances.gone}.search(ctx, c, s)
}

// SearchTemplates lists the templates that one of the server's template filters admits, once for each of their zones.
func (c *Client) SearchTemplates(ctx context.Context, s Search, templateFilter string) ([]*cloudstack.Template, error) {
	return searchable[cloudstack.Template]{list: listTemplates(templateFilter)}.search(ctx, c, s)
}

// SearchUserData lists registered user data, newest first.
func (c *Client) SearchUserData(ctx context.Context, s Search) ([]*cloudstack.UserData, error) {
	return searchable[cloudstack.UserData]{list: userData.list}.search(ctx, c, s)
}

// SearchVolumes lists volumes, root volumes included.
func (c *Client) SearchVolumes(ctx context.Context, s Search) ([]*cloudstack.Volume, error) {
	return searchable[cloudstack.Volume]{list: volumes.list, gone: volumes.gone}.search(ctx, c, s)
}

// SearchNetworks lists networks, including the shared ones that the owner may use.
func (c *Client) SearchNetworks(ctx context.Context, s Search) ([]*cloudstack.Network, error) {
	return searchable[cloudstack.Network]{list: networks.list, nameParam: "keyword"}.search(ctx, c, s)
}

// SearchVPCs lists VPCs.
func (c *Client) SearchVPCs(ctx context.Context, s Search) ([]*cloudstack.VPC, error) {
	return searchable[cloudstack.VPC]{list: vpcs.list}.search(ctx, c, s)
}

// SearchAddresses lists allocated public addresses. An address is its own name.
func (c *Client) SearchAddresses(ctx context.Context, s Search) ([]*cloudstack.PublicIpAddress, error) {
	return searchable[cloudstack.PublicIpAddress]{list: addresses.list, nameParam: "ipaddress", nameField: "ipaddress", gone: addresses.gone}.search(ctx, c, s)
}

// SearchSecurityGroups lists security groups.
func (c *Client) SearchSecurityGroups(ctx context.Context, s Search) ([]*cloudstack.SecurityGroup, error) {
	return searchable[cloudstack.SecurityGroup]{list: securityGroups.list, nameParam: "securitygroupname"}.search(ctx, c, s)
}

// SearchAffinityGroups lists affinity groups.
func (c *Client) SearchAffinityGroups(ctx context.Context, s Search) ([]*cloudstack.AffinityGroup, error) {
	return searchable[cloudstack.AffinityGroup]{list: affinityGroups.list}.search(ctx, c, s)
}

// SearchKeyPairs lists SSH key pairs.
func (c *Client) SearchKeyPairs(ctx context.Context, s Search) ([]*cloudstack.SSHKeyPair, error) {
	return searchable[cloudstack.SSHKeyPair]{list: listOwnKeyPairs}.search(ctx, c, s)
}

// SearchProjects lists projects.
func (c *Client) SearchProjects(ctx context.Context, s Search) ([]*cloudstack.Project, error) {
	return searchable[cloudstack.Project]{list: encode(sdk.Project.ListProjects, &cloudstack.ListProjectsParams{})}.search(ctx, c, s)
}

// SearchZones lists zones.
func (c *Client) SearchZones(ctx context.Context, s Search) ([]*cloudstack.Zone, error) {
	return searchable[cloudstack.Zone]{list: listZones}.search(ctx, c, s)
}

// SearchServiceOfferings lists the offerings for machines.
func (c *Client) SearchServiceOfferings(ctx context.Context, s Search) ([]*cloudstack.ServiceOffering, error) {
	return searchable[cloudstack.ServiceOffering]{list: listServiceOfferings}.search(ctx, c, s)
}

// SearchDiskOfferings lists disk offerings.
func (c *Client) SearchDiskOfferings(ctx context.Context, s Search) ([]*cloudstack.DiskOffering, error) {
	return searchable[cloudstack.DiskOffering]{list: listDiskOfferings}.search(ctx, c, s)
}

// SearchNetworkOfferings lists network offerings.
func (c *Client) SearchNetworkOfferings(ctx context.Context, s Search) ([]*cloudstack.NetworkOffering, error) {
	return searchable[cloudstack.NetworkOffering]{list: listNetworkOfferings}.search(ctx, c, s)
}

// Parents holds the IDs of objects by the ID of their project, which is empty outside projects.
type Parents map[string][]string

// RootVolumesOf returns machines' root volumes by machine ID.
func (c *Client) RootVolumesOf(ctx context.Context, machines Parents) (map[string]cloudstack.Volume, error) {
	return byParent[cloudstack.Volume](ctx, c, volumes.list.with("type", RootVolume), "virtualmachineid", machines)
}

// SourceNATOfNetworks returns networks' source NAT addresses by network ID.
func (c *Client) SourceNATOfNetworks(ctx context.Context, networks Parents) (map[string]cloudstack.PublicIpAddress, error) {
	return byParent[cloudstack.PublicIpAddress](ctx, c, addresses.list.with("issourcenat", "true"), "associatednetworkid", networks)
}

// SourceNATOfVPCs returns VPCs' source NAT addresses by VPC ID.
func (c *Client) SourceNATOfVPCs(ctx context.Context, vpcs Parents) (map[string]cloudstack.PublicIpAddress, error) {
	return byParent[cloudstack.PublicIpAddress](ctx, c, addresses.list.with("issourcenat", "true"), "vpcid", vpcs)
}

// byParent makes one listing for each project, however many parents it has.
// field names the parent, both as a parameter and in the reply.
func byParent[T any](ctx context.Context, c *Client, list request, field string, parents Parents) (map[string]T, error) {
	found := map[string]T{}
	for projectID, ids := range parents {
		req := list.inProject(projectID)
		if len(ids) == 1 {
			req = req.with(field, ids[0])
		}
		rows, err := c.listRows(ctx, req)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			child, err := decodeRow[T](row)
			if err != nil {
				return nil, err
			}
			found[textField(row, field)] = *child
		}
	}
	return found, nil
}
