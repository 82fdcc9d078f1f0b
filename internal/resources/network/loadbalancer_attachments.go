package network

import (
	"context"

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
	return err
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
