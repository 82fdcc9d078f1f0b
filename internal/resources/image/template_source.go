package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// isCopy reports a template that is made from a volume or a snapshot.
func (m *templateModel) isCopy() bool { return !m.VolumeID.IsNull() || !m.SnapshotID.IsNull() }

func planSource(p *kit.Planner[templateModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if !p.Creating {
		// An import may not learn the source, and then takes its first value on trust.
		known := !prior.URL.IsNull() || prior.isCopy()
		p.RequiresReplaceIf(known && values.HasChange(prior.URL, plan.URL), "url")
		p.RequiresReplaceIf(known && values.HasChange(prior.VolumeID, plan.VolumeID), "volume_id")
		p.RequiresReplaceIf(known && values.HasChange(prior.SnapshotID, plan.SnapshotID), "snapshot_id")
		return
	}
	plan.URL, plan.VolumeID, plan.SnapshotID = config.URL, config.VolumeID, config.SnapshotID
	switch {
	case config.isCopy():
	case config.URL.IsNull():
		p.AddError(errs.OnAttribute("url", errors.New("`url` must be set to register a template, or else `volume_id` or `snapshot_id`")))
	case config.Format.IsNull():
		p.AddError(errs.OnAttribute("format", errors.New("`url` needs `format`")))
	case config.Hypervisor.IsNull():
		p.AddError(errs.OnAttribute("hypervisor", errors.New("`url` needs `hypervisor`")))
	}
}

func (r *templateResource) register(ctx context.Context, m *templateModel) error {
	p := &cloudstack.RegisterTemplateParams{}
	p.SetFormat(m.Format.ValueString())
	p.SetHypervisor(m.Hypervisor.ValueString())
	if m.ForCKS.ValueBool() {
		p.SetForcks(true)
	}
	first := m.Zone
	if zones, err := r.resolveZones(ctx, m.Zones); err != nil {
		return err
	} else if len(zones) > 0 {
		first = types.StringValue(zones[0].ID)
	}
	projectID, err := m.setDownload(ctx, r.Provider, first, p)
	if err != nil {
		return err
	}
	creation, err := r.Client.Images.RegisterTemplate(ctx, p)
	if err != nil {
		return err
	}
	m.ID = types.StringValue(creation.ID)
	return r.awaitDownload(ctx, m, projectID)
}

func (r *templateResource) awaitDownload(ctx context.Context, m *templateModel, projectID string) error {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(max(m.ReadyTimeout.ValueInt64(), 1))*time.Second)
		defer cancel()
	}
	err := r.Client.Images.AwaitTemplate(ctx, projectID, m.ID.ValueString())
	if errors.Is(err, api.ErrTimeout) {
		return errs.OnAttribute("is_ready_timeout", fmt.Errorf("the template is not ready within `is_ready_timeout`: %w", err))
	}
	return errs.OnAttribute("url", err)
}

// source is where a volume or a snapshot is.
type source struct {
	kind              string
	project, zone     api.Named
	account, domainID string
	// volume is nil for a snapshot.
	volume *cloudstack.Volume
}

func (r *templateResource) findSource(ctx context.Context, m *templateModel) (*source, error) {
	if values.IsSet(m.VolumeID) {
		v, err := r.Client.Storage.Volume(ctx, m.Project.ValueString(), m.VolumeID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("volume_id", err)
		}
		return &source{"volume", api.Named{ID: v.Projectid, Name: v.Project}, api.Named{ID: v.Zoneid, Name: v.Zonename}, v.Account, v.Domainid, v}, nil
	}
	s, err := r.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.SnapshotID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("snapshot_id", err)
	}
	return &source{"snapshot", api.Named{ID: s.Projectid, Name: s.Project}, api.Named{ID: s.Zoneid, Name: s.Zonename}, s.Account, s.Domainid, nil}, nil
}

// planCopy checks a source that exists already. The create checks again.
func (r *templateResource) planCopy(ctx context.Context, p *kit.Planner[templateModel]) {
	if !p.Creating || !values.IsSet(p.Plan.VolumeID) && !values.IsSet(p.Plan.SnapshotID) {
		return
	}
	if from, err := r.findSource(ctx, &p.Plan); err == nil {
		p.AddError(r.checkCopyPermissions(ctx, &p.Plan, from))
	}
}

// checkCopyPermissions goes before the copy, which is slow. Only an administrator's copy can be featured, and only
// that of a volume is extractable, if the volume's template is.
func (r *templateResource) checkCopyPermissions(ctx context.Context, m *templateModel, from *source) error {
	if from.project.ID == "" {
		return nil
	}
	made := imageModel{Public: m.Public, Featured: types.BoolValue(m.Featured.ValueBool() && !r.Client.Images.IsPlainUser(ctx))}
	if v := from.volume; v != nil && v.Templateid != "" && values.IsKnown(m.Extractable) {
		// A template that cannot be read may be either.
		made.Extractable = m.Extractable
		if origin, _ := r.Client.Images.CachedTemplate(ctx, v.Projectid, v.Templateid); origin != nil {
			made.Extractable = types.BoolValue(origin.Isextractable)
		}
	}
	return m.checkNewInProject(ctx, r.Client, made)
}

func (r *templateResource) copySource(ctx context.Context, m *templateModel) error {
	from, err := r.findSource(ctx, m)
	if err != nil {
		return err
	}
	if v := from.volume; v != nil && v.Virtualmachineid != "" && v.Vmstate != instance.StateStopped {
		return errs.OnAttribute("volume_id", fmt.Errorf("the volume's instance %q is %s. Stop it first, as with `power_state = \"stopped\"`, or copy a snapshot",
			v.Vmname, v.Vmstate))
	}
	if err := r.checkCopyPermissions(ctx, m, from); err != nil {
		return err
	}
	zoneID, zoneErr := kit.Resolve(ctx, "zone", m.Zone, r.Client.Infrastructure.ZoneID, nil)
	if m.Zone.ValueString() == allZones || zoneID != "" && from.zone.ID != "" && zoneID != from.zone.ID {
		return errs.OnAttribute("zone", fmt.Errorf("the template starts in the zone of its %s; omit `zone`, or use `zones` to copy it to others", from.kind))
	}
	_, zonesErr := r.resolveZones(ctx, m.Zones)
	p := &cloudstack.CreateTemplateParams{}
	values.SetString(m.VolumeID, p.SetVolumeid)
	values.SetString(m.SnapshotID, p.SetSnapshotid)
	values.SetBool(m.Public, p.SetIspublic)
	values.SetBool(m.Featured, p.SetIsfeatured)
	values.SetNonEmpty(from.project.ID, p.SetProjectid)
	// An older server takes no account for a copy.
	if r.Client.Require(ctx, "4.19", "account") == nil {
		m.InheritAccount(ctx, r.Client, from.account, from.domainID)
		m.Named().Set(p)
	}
	if err := cmp.Or(zoneErr, zonesErr, kit.InheritProject(&m.Project, from.project, from.kind), m.describe(ctx, r.Client, p)); err != nil {
		return err
	}
	creation, err := r.Client.Images.CreateTemplate(ctx, p)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}
