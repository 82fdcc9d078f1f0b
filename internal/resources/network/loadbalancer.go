package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

var balancerRule = &lifecycle.Definition[balancerModel, cloudstack.LoadBalancerRule]{
	Name:   "loadbalancer_rule",
	Schema: balancerSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.InPlace}, "name", "algorithm", "member_ids", "member_ips", "certificate_id", "stickiness"),
		args.All(args.Facts{Edit: args.Replaces}, "ip_address_id", "public_port", "private_port"),
		args.Table{
			"description": {Edit: args.InPlace, DefaultFrom: "name"},
			"protocol":    {Edit: args.InPlace, Default: types.StringValue(network.DefaultProtocol)},
			"network_id":  {Edit: args.Replaces, Omitted: args.ServerChooses},
			"cidrlist":    {Edit: args.Decided},
		},
	),
	// Whether an edit gains or loses a member, a certificate or a policy is not certain from the edit alone.
	Commands: kit.Commands{
		Create: []string{"createLoadBalancerRule", "listLoadBalancerRules"}, Delete: []string{"deleteLoadBalancerRule"},
		With: map[string][]string{
			"assignToLoadBalancerRule": {"member_ids"}, "assignCertToLoadBalancer": {"certificate_id"}, "createLBStickinessPolicy": {"stickiness"},
		},
		Edit: map[string][]string{"updateLoadBalancerRule": {"name", "description", "algorithm", "protocol", "cidrlist"}},
	},
	Owner: func(rule *cloudstack.LoadBalancerRule) traits.Holder {
		return traits.Holder{ProjectID: rule.Projectid, Project: rule.Project}
	},
	Inherits: true,
	Tags: &traits.Tagging[cloudstack.LoadBalancerRule]{
		Kind: "LoadBalancer", Of: func(rule *cloudstack.LoadBalancerRule) []cloudstack.Tags { return rule.Tags },
	},
	Create: createBalancer,
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *balancerModel, _ *cloudstack.LoadBalancerRule) error {
		m.Members, m.CertificateID = types.SetValueMust(types.StringType, nil), types.StringNull()
		m.MemberIPs = types.MapNull(types.StringType)
		m.Stickiness = values.BlockList[stickinessModel](m.Stickiness, nil)
		return updateAttachments(ctx, o, m, plan)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *balancerModel) (*cloudstack.LoadBalancerRule, error) {
		return o.Client.Networks.Balancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI:  (*balancerModel).fromAPI,
	Complete: readAttachments,
	Update:   updateBalancer,
	Delete: func(ctx context.Context, o *kit.Operation, m *balancerModel) error {
		return o.Client.Networks.DeleteBalancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planBalancer,
	Users: &lifecycle.Users[balancerModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *balancerModel) []string {
			return o.Client.Networks.BalancerUsers(ctx, m.ID.ValueString())
		},
		Consequence: "They get no traffic until the new rule is there.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.LoadBalancerRule, error) {
		return o.Client.Networks.SearchBalancers(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func planBalancer(ctx context.Context, p *planning.Planner[balancerModel]) {
	prior, plan := &p.Prior, &p.Plan
	planSources(ctx, p)
	if values.IsEmpty(plan.Protocol) && p.Config.Protocol.IsNull() && plan.editsSettingsOf(prior) {
		plan.Protocol = types.StringValue(network.DefaultProtocol)
	}
	checkStickiness(p)
	p.AddError(plan.checkMemberIPs())
	if values.IsSet(plan.CertificateID) && !plan.CertificateID.Equal(prior.CertificateID) {
		planCertificate(ctx, p)
	}
}

func planSources(ctx context.Context, p *planning.Planner[balancerModel]) {
	prior, planned := p.Prior.Sources, p.Plan.Sources
	sources := values.ToSlice(planned)
	switch edited := planned.IsUnknown() || len(sources) < len(planned.Elements()) || !sameSources(values.ToSlice(prior), sources); {
	case !edited && !prior.IsNull():
		p.Plan.Sources = prior
	case edited && !p.Creating:
		inPlace, err := p.Client.Networks.EditsBalancerSources(ctx)
		p.AddError(err)
		if !inPlace && p.Config.Sources.IsNull() && !p.Replacing() {
			p.AddError(errs.OnAttribute("cidrlist", errors.New("`cidrlist` cannot be removed, since this release of CloudStack cannot edit it."+
				" Put it back to keep the rule, or set it to [] to replace the rule with one that is open to all")))
		}
		p.RequiresReplaceIf(!inPlace, "cidrlist")
	}
}

// planCertificate checks a certificate that is new to the rule.
func planCertificate(ctx context.Context, p *planning.Planner[balancerModel]) {
	plan := &p.Plan
	if !p.Config.Protocol.IsUnknown() && !plan.terminatesTLS() {
		p.AddError(errs.OnAttribute("certificate_id", errors.New("a certificate needs `protocol = \"ssl\"`")))
	} else if n := networkOf(ctx, p.Operation, plan); n != nil {
		p.AddError(errs.OnAttribute("certificate_id", network.CheckEndsTLS(n)))
	} else if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast(network.RoutersEndTLS) {
		p.Warn("Load balancer rule "+plan.Name.String()+" may not take a certificate", fmt.Sprintf("A virtual router ends TLS only from CloudStack %s,"+
			" and this server runs %s. Unless the network has another balancer, such as NetScaler, the apply fails.",
			network.RoutersEndTLS, server.Cloudstackversion))
	}
}

// networkOf reads the network of a rule's members. It is nil if that is not known yet, or cannot be read.
func networkOf(ctx context.Context, o *kit.Operation, m *balancerModel) *cloudstack.Network {
	id := m.NetworkID.ValueString()
	if id == "" && values.IsSet(m.AddressID) {
		if a, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString()); err == nil {
			id = a.Associatednetworkid
		}
	}
	n, _ := o.Client.Networks.Network(ctx, m.Project.ValueString(), id)
	return n
}

// checkCertificate comes before any change, since a refused certificate would leave a rule that serves without one.
func checkCertificate(ctx context.Context, o *kit.Operation, held types.String, plan *balancerModel) error {
	if !values.IsSet(plan.CertificateID) || plan.CertificateID.Equal(held) {
		return nil
	}
	if n := networkOf(ctx, o, plan); n != nil {
		return errs.OnAttribute("certificate_id", network.CheckEndsTLS(n))
	}
	return nil
}

func (m *balancerModel) editsSettingsOf(prior *balancerModel) bool {
	return values.HasChange(prior.Name, m.Name) || values.HasChange(prior.Description, m.Description) ||
		values.HasChange(prior.Algorithm, m.Algorithm) || values.HasChange(prior.Sources, m.Sources)
}

// protocol is never empty, since 4.22 fails every edit of a rule that has none.
func (m *balancerModel) protocol() string {
	return strings.ToLower(cmp.Or(m.Protocol.ValueString(), network.DefaultProtocol))
}

func (m *balancerModel) terminatesTLS() bool {
	return strings.EqualFold(m.Protocol.ValueString(), terminatesTLS)
}

func createBalancer(ctx context.Context, o *kit.Operation, m *balancerModel) (*api.Creation[cloudstack.LoadBalancerRule], error) {
	a, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if err == nil && a.Isstaticnat {
		err = fmt.Errorf("%s is mapped to one instance by static NAT, so it cannot be balanced; use another address", a.Ipaddress)
	}
	if err != nil {
		return nil, errs.OnAttribute("ip_address_id", err)
	}
	if a.Vpcid != "" && a.Associatednetworkid == "" && !values.IsSet(m.NetworkID) {
		return nil, errs.OnAttribute("network_id", fmt.Errorf("%s belongs to a VPC, so `network_id` must name the members' tier", a.Ipaddress))
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: a.Projectid, Name: a.Project}, "address"); err != nil {
		return nil, err
	}
	if err := checkCertificate(ctx, o, types.StringNull(), m); err != nil {
		return nil, err
	}
	return o.Client.Networks.CreateBalancer(ctx, a, m.request())
}

func (m *balancerModel) request() *cloudstack.CreateLoadBalancerRuleParams {
	p := &cloudstack.CreateLoadBalancerRuleParams{}
	p.SetName(m.Name.ValueString())
	p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
	values.SetString(m.Algorithm, lowered(p.SetAlgorithm))
	p.SetProtocol(m.protocol())
	values.SetString(m.NetworkID, p.SetNetworkid)
	values.SetInt(m.PublicPort, p.SetPublicport)
	values.SetInt(m.PrivatePort, p.SetPrivateport)
	if values.IsSet(m.Sources) {
		p.SetCidrlist(values.ToSlice(m.Sources))
	}
	return p
}

func lowered(set func(string)) func(string) {
	return func(value string) { set(strings.ToLower(value)) }
}

func updateBalancer(ctx context.Context, o *kit.Operation, m, plan *balancerModel) error {
	if err := checkCertificate(ctx, o, m.CertificateID, plan); err != nil {
		return err
	}
	p := &cloudstack.UpdateLoadBalancerRuleParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	edits.String(m.Algorithm, plan.Algorithm, lowered(p.SetAlgorithm))
	edits.String(m.Protocol, plan.Protocol, lowered(p.SetProtocol))
	var sources []string
	if wanted := values.ToSlice(plan.Sources); !sameSources(values.ToSlice(m.Sources), wanted) {
		edits.Any, sources = true, orAnywhere(wanted)
	}
	if edits.Any {
		if values.IsEmpty(m.Protocol) {
			p.SetProtocol(plan.protocol())
		}
		if err := o.Client.Networks.UpdateBalancer(ctx, p, strings.ToLower(m.Algorithm.ValueString()), m.protocol(), sources); err != nil {
			return err
		}
	}
	return updateAttachments(ctx, o, m, plan)
}
