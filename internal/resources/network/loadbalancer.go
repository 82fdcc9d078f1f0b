package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type balancerResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*balancerResource)(nil)
	_ resource.ResourceWithModifyPlan = (*balancerResource)(nil)
)

// NewLoadBalancerRule returns the cloudstack_loadbalancer_rule resource.
func NewLoadBalancerRule() resource.Resource {
	return &balancerResource{kit.Resource{Name: "loadbalancer_rule"}}
}

func (r *balancerResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[balancerModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.Balancer, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(func(rule *cloudstack.LoadBalancerRule) (string, string) {
		return rule.Projectid, rule.Project
	}))
	r.planSources(ctx, p)
	if values.IsEmpty(plan.Protocol) && p.Config.Protocol.IsNull() && plan.editsSettingsOf(prior) {
		plan.Protocol = types.StringValue(network.DefaultProtocol)
	}
	r.checkStickiness(p)
	if values.IsSet(plan.CertificateID) && !plan.CertificateID.Equal(prior.CertificateID) {
		r.planCertificate(ctx, p)
	}
	plan.TagsModel = p.PlanTags(p.Config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		p.WarnIfUsed("Load balancer rule "+prior.Name.String(), r.Client.Networks.BalancerUsers(ctx, prior.ID.ValueString()), "They get no traffic until the new rule is there.")
	}
	p.Save(ctx)
}

func (r *balancerResource) planSources(ctx context.Context, p *kit.Planner[balancerModel]) {
	prior, planned := p.Prior.Sources, p.Plan.Sources
	sources := values.ToSlice(planned)
	switch edited := planned.IsUnknown() || len(sources) < len(planned.Elements()) || !sameSources(values.ToSlice(prior), sources); {
	case !edited && !prior.IsNull():
		p.Plan.Sources = prior
	case edited && !p.Creating:
		inPlace, err := r.Client.Networks.EditsBalancerSources(ctx)
		p.AddError(err)
		p.RequiresReplaceIf(!inPlace, "cidrlist")
	}
}

// planCertificate checks a certificate that is new to the rule.
func (r *balancerResource) planCertificate(ctx context.Context, p *kit.Planner[balancerModel]) {
	plan := &p.Plan
	if !p.Config.Protocol.IsUnknown() && !plan.terminatesTLS() {
		p.AddError(errs.OnAttribute("certificate_id", errors.New("a certificate needs `protocol = \"ssl\"`")))
	} else if n := r.networkOf(ctx, plan); n != nil {
		p.AddError(errs.OnAttribute("certificate_id", network.CheckEndsTLS(n)))
	} else if server, err := r.Client.Capabilities(ctx); err == nil && !server.AtLeast(network.RoutersEndTLS) {
		p.Warn("Load balancer rule "+plan.Name.String()+" may not take a certificate", fmt.Sprintf("A virtual router ends TLS only from CloudStack %s,"+
			" and this server runs %s. Unless the network has another balancer, such as NetScaler, the apply fails.", network.RoutersEndTLS, server.Cloudstackversion))
	}
}

// networkOf reads the network of a rule's members. It is nil if that is not known yet, or cannot be read.
func (r *balancerResource) networkOf(ctx context.Context, m *balancerModel) *cloudstack.Network {
	id := m.NetworkID.ValueString()
	if id == "" && values.IsSet(m.AddressID) {
		if a, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString()); err == nil {
			id = a.Associatednetworkid
		}
	}
	n, _ := r.Client.Networks.Network(ctx, m.Project.ValueString(), id)
	return n
}

// checkCertificate comes before any change, since a refused certificate would leave a rule that serves without one.
func (r *balancerResource) checkCertificate(ctx context.Context, held types.String, plan *balancerModel) error {
	if !values.IsSet(plan.CertificateID) || plan.CertificateID.Equal(held) {
		return nil
	}
	if n := r.networkOf(ctx, plan); n != nil {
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

func (r *balancerResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *balancerResource) create(ctx context.Context, m *balancerModel) error {
	a, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if err == nil && a.Isstaticnat {
		err = fmt.Errorf("%s is mapped to one instance by static NAT, so it cannot be balanced; use another address", a.Ipaddress)
	}
	if err != nil {
		return errs.OnAttribute("ip_address_id", err)
	}
	if a.Vpcid != "" && a.Associatednetworkid == "" && !values.IsSet(m.NetworkID) {
		return errs.OnAttribute("network_id", fmt.Errorf("%s belongs to a VPC, so `network_id` must name the members' tier", a.Ipaddress))
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: a.Projectid, Name: a.Project}, "address"); err != nil {
		return err
	}
	if err := r.checkCertificate(ctx, types.StringNull(), m); err != nil {
		return err
	}
	plan := *m
	creation, err := r.Client.Networks.CreateBalancer(ctx, a, m.request())
	rule, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, rule)
	m.Members, m.CertificateID, m.Stickiness = types.SetValueMust(types.StringType, nil), types.StringNull(), values.BlockList[stickinessModel](m.Stickiness, nil)
	return r.updateAttachments(ctx, m, &plan)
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

func (r *balancerResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *balancerResource) read(ctx context.Context, m *balancerModel) error {
	rule, err := r.Client.Networks.Balancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	if err := r.readStickiness(ctx, m); err != nil {
		return err
	}
	m.fromAPI(r.Provider, rule)
	if err := r.readMembers(ctx, m, rule); err != nil || !m.terminatesTLS() && !values.IsSet(m.CertificateID) {
		return err
	}
	certificateID, err := r.Client.Networks.BalancerCertificate(ctx, rule.Id)
	if err == nil {
		m.CertificateID = values.String(m.CertificateID, certificateID)
	}
	return err
}

func (r *balancerResource) readMembers(ctx context.Context, m *balancerModel, rule *cloudstack.LoadBalancerRule) error {
	members, err := r.Client.Networks.BalancerMembers(ctx, rule.Id)
	if err == nil && len(members) > 0 && !values.IsSet(m.Members) {
		var autoscaled bool
		if autoscaled, err = r.Client.Autoscale.Autoscaled(ctx, rule); autoscaled {
			members = nil
		}
	}
	if err == nil {
		m.Members = values.StringSet(types.SetValueMust(types.StringType, nil), members)
	}
	return err
}

func (r *balancerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *balancerResource) update(ctx context.Context, m, plan *balancerModel) error {
	if err := r.checkCertificate(ctx, m.CertificateID, plan); err != nil {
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
		if err := r.Client.Networks.UpdateBalancer(ctx, p, strings.ToLower(m.Algorithm.ValueString()), m.protocol(), sources); err != nil {
			return err
		}
	}
	return r.updateAttachments(ctx, m, plan)
}

// updateAttachments sets the certificate before the members, so that none of them is served without it.
func (r *balancerResource) updateAttachments(ctx context.Context, m, plan *balancerModel) error {
	if values.HasChange(m.CertificateID, plan.CertificateID) {
		if err := r.Client.Networks.SetBalancerCertificate(ctx, m.ID.ValueString(), plan.CertificateID.ValueString()); err != nil {
			return errs.OnAttribute("certificate_id", err)
		}
		m.CertificateID = plan.CertificateID
	}
	if values.HasChange(m.Stickiness, plan.Stickiness) {
		if err := r.Client.Networks.SetBalancerStickiness(ctx, m.ID.ValueString(), plan.stickiness()); err != nil {
			return errs.OnAttribute("stickiness", err)
		}
		m.Stickiness = plan.Stickiness
	}
	if values.HasChange(m.Members, plan.Members) {
		if err := r.Client.Networks.ChangeBalancerMembers(ctx, m.ID.ValueString(), values.ToSlice(m.Members), values.ToSlice(plan.Members)); err != nil {
			return errs.OnAttribute("member_ids", err)
		}
		m.Members = plan.Members
	}
	return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "LoadBalancer", m.ID, m.Project)
}

func (r *balancerResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *balancerModel) error {
		return r.Client.Networks.DeleteBalancer(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
