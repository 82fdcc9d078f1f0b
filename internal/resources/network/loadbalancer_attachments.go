package network

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// A rule's attachments are its members, its stickiness and its certificate, which take calls of their own.

func readAttachments(ctx context.Context, o *kit.Operation, m *balancerModel, rule *cloudstack.LoadBalancerRule) error {
	if err := readStickiness(ctx, o, m); err != nil {
		return err
	}
	if err := readMembers(ctx, o, m, rule); err != nil || !m.terminatesTLS() && !values.IsSet(m.CertificateID) {
		return err
	}
	certificateID, err := o.Client.Networks.BalancerCertificate(ctx, rule.Id)
	if err == nil {
		m.CertificateID = values.String(m.CertificateID, certificateID)
	}
	return err
}

func readMembers(ctx context.Context, o *kit.Operation, m *balancerModel, rule *cloudstack.LoadBalancerRule) error {
	members, err := o.Client.Networks.BalancerMembers(ctx, rule.Id)
	if err == nil && len(members) > 0 && !values.IsSet(m.Members) {
		var autoscaled bool
		if autoscaled, err = o.Client.Autoscale.Autoscaled(ctx, rule); autoscaled {
			members = nil
		}
	}
	if err == nil {
		m.Members = values.StringSet(types.SetValueMust(types.StringType, nil), members)
	}
	if err != nil || !values.IsSet(m.MemberIPs) && (!o.Importing || len(members) == 0) {
		return err
	}
	addresses, err := o.Client.Networks.MemberAddresses(ctx, rule, values.ToMap(m.MemberIPs))
	if err == nil {
		m.MemberIPs = values.Map(m.MemberIPs, addresses)
	}
	return err
}

// checkMemberIPs waits until all the members are known.
func (m *balancerModel) checkMemberIPs() error {
	members := values.ToSlice(m.Members)
	if m.Members.IsUnknown() || len(members) < len(m.Members.Elements()) {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(m.MemberIPs.Elements())) {
		if !slices.Contains(members, id) {
			return errs.OnAttribute("member_ips", fmt.Errorf("%q is not among `member_ids`", id))
		}
	}
	return nil
}

// pointMembers goes before the change of the members, so that a new one never gets traffic at its primary address.
func pointMembers(ctx context.Context, o *kit.Operation, m, plan *balancerModel) error {
	wanted := values.ToMap(plan.MemberIPs)
	for _, id := range values.ToSlice(plan.Members) {
		if _, had := m.MemberIPs.Elements()[id]; had && wanted[id] == "" {
			wanted[id] = ""
		}
	}
	if len(wanted) == 0 || !values.HasChange(m.MemberIPs, plan.MemberIPs) {
		return nil
	}
	err := o.Client.Networks.PointMembers(ctx, m.ID.ValueString(), m.NetworkID.ValueString(), wanted)
	// After a failure, the next read must look at the addresses that were given so far.
	if err == nil || !values.IsSet(m.MemberIPs) {
		m.MemberIPs = plan.MemberIPs
	}
	return errs.OnAttribute("member_ips", err)
}

// updateAttachments sets the certificate before the members, so that none of them is served without it.
func updateAttachments(ctx context.Context, o *kit.Operation, m, plan *balancerModel) error {
	if values.HasChange(m.CertificateID, plan.CertificateID) {
		if err := o.Client.Networks.SetBalancerCertificate(ctx, m.ID.ValueString(), plan.CertificateID.ValueString()); err != nil {
			return errs.OnAttribute("certificate_id", err)
		}
		m.CertificateID = plan.CertificateID
	}
	if values.HasChange(m.Stickiness, plan.Stickiness) {
		if err := o.Client.Networks.SetBalancerStickiness(ctx, m.ID.ValueString(), plan.stickiness()); err != nil {
			return errs.OnAttribute("stickiness", err)
		}
		m.Stickiness = plan.Stickiness
	}
	if err := pointMembers(ctx, o, m, plan); err != nil {
		return err
	}
	return errs.OnAttribute("member_ids", changeMembers(ctx, o, m.ID, &m.Members, plan.Members))
}

// changeMembers serves internal balancers too.
func changeMembers(ctx context.Context, o *kit.Operation, id types.String, members *types.Set, planned types.Set) error {
	if !values.HasChange(*members, planned) {
		return nil
	}
	err := o.Client.Networks.ChangeBalancerMembers(ctx, id.ValueString(), values.ToSlice(*members), values.ToSlice(planned))
	if err == nil {
		*members = planned
	}
	return err
}
