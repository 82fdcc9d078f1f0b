package rules

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// The ports that the server opens in a tier's ACL for a Kubernetes cluster. It puts those rules first, and shifts the others.
const kubernetesAPI, etcdClients, nodeSSH = 6443, 2379, 22

func opensClusterPort(rule rulelist.Rule, ports ...int) bool {
	return !rule.Deny && !rule.Egress && rule.Protocol == rulelist.TCP && rule.Description == "" &&
		(len(rule.CIDRs) == 0 || slices.Contains(rule.CIDRs, rulelist.Anywhere)) &&
		rule.Ports.First == rule.Ports.Last && slices.Contains(ports, rule.Ports.First)
}

// markClusterRules recognises those rules. It asks for clusters only if the ACL opens their API.
func (c *Client) markClusterRules(ctx context.Context, projectID string, acl *cloudstack.NetworkACLList, rules []rulelist.Rule) error {
	if !slices.ContainsFunc(rules, func(rule rulelist.Rule) bool { return opensClusterPort(rule, kubernetesAPI) }) {
		return nil
	}
	list := api.Read(api.SDK.Kubernetes.ListKubernetesClusters, &cloudstack.ListKubernetesClustersParams{})
	clusters, err := api.List[cloudstack.KubernetesCluster](ctx, c.API, list.InProject(projectID))
	if api.IsDefinite(err) {
		// The cloud has no Kubernetes service, or the caller may not use it.
		return nil
	}
	for _, cluster := range clusters {
		tier, err := c.Networks.Network(ctx, projectID, cluster.Networkid)
		if api.IsUndelivered(err) {
			return err
		}
		for i, rule := range rules {
			if err == nil && tier.Aclid == acl.Id && opensClusterPort(rule, kubernetesAPI, etcdClients, nodeSSH) {
				rules[i].MadeFor = fmt.Sprintf("the Kubernetes cluster %q", cluster.Name)
			}
		}
	}
	return err
}
