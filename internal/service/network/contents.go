package network

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// PublicIPContents names what the release of an address would delete. The server keeps a source NAT address, with its rules.
func (c *Client) PublicIPContents(ctx context.Context, a *cloudstack.PublicIpAddress) ([]string, error) {
	if a.Issourcenat {
		return nil, nil
	}
	held, err := c.Contents(ctx, nil,
		core.Content{Kind: "port forward", List: catalog.Forwards.List.InProject(a.Projectid).With("ipaddressid", a.Id)},
		core.Content{Kind: "load balancer rule", List: catalog.Balancers.List.InProject(a.Projectid).With("publicipid", a.Id)},
		core.Content{Kind: "firewall rule", List: catalog.IngressRules.List.InProject(a.Projectid).With("ipaddressid", a.Id)})
	if a.Isstaticnat {
		held = append(held, fmt.Sprintf("static NAT to instance %q", a.Virtualmachinename))
	}
	return held, err
}

// ACLContents names the rules of an ACL list.
func (c *Client) ACLContents(ctx context.Context, acl *ACL) ([]string, error) {
	rules := api.Read(api.SDK.NetworkACL.ListNetworkACLs, &cloudstack.ListNetworkACLsParams{})
	return c.Contents(ctx, nil, core.Content{Kind: "ACL rule", List: rules.InProject(acl.VPC.Projectid).With("aclid", acl.Id)})
}

// VPCContents names what the deletion of a VPC would take along. The server itself refuses while there is a tier.
func (c *Client) VPCContents(ctx context.Context, vpc *cloudstack.VPC) ([]string, error) {
	within := func(kind string, list api.Request) core.Content {
		return core.Content{Kind: kind, List: list.InProject(vpc.Projectid).With("vpcid", vpc.Id)}
	}
	addresses := within("public IP address", catalog.Addresses.List.With("issourcenat", "false"))
	// The ACL lists that all VPCs share come too.
	return c.Contents(ctx, func(_ string, row *core.Held) bool { return row.VPCID == vpc.Id },
		within("network ACL", catalog.NetworkACLs.List), within("VPN gateway", catalog.Lists()["VPN gateway"]),
		within("private gateway", catalog.Lists()["private gateway"]), addresses)
}

// SecurityGroupContents names the rules of a security group.
func SecurityGroupContents(group *cloudstack.SecurityGroup) (rules []string) {
	for _, rule := range slices.Concat(group.Ingressrule, group.Egressrule) {
		rules = append(rules, fmt.Sprintf("%s rule %q", rule.Protocol, rule.Ruleid))
	}
	return rules
}
