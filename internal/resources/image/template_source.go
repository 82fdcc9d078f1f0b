package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// isCopy reports a template that is made from a volume or a snapshot.
func (m *templateModel) isCopy() bool { return !m.VolumeID.IsNull() || !m.SnapshotID.IsNull() }

func planSource(p *planning.Planner[templateModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if !p.Creating {
		// Without a source in state, nothing shows that the configured one is another.
		known := !prior.URL.IsNull() || prior.isCopy()
		p.RequiresReplaceIf(known && values.HasChange(prior.URL, plan.URL), "url")
		p.RequiresReplaceIf(known && values.HasChange(prior.VolumeID, plan.VolumeID), "volume_id")
		p.RequiresReplaceIf(known && values.HasChange(prior.SnapshotID, plan.SnapshotID), "snapshot_id")
		if !known {
			p.RefuseIfUnchecked("url")
			p.RefuseIfUnchecked("volume_id")
			p.RefuseIfUnchecked("snapshot_id")
		}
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

// firstSettings are parameters that both create commands have.
type firstSettings interface {
	SetTemplatetag(string)
	SetSshkeyenabled(bool)
	SetRequireshvm(bool)
}

func (m *templateModel) setFirstSettings(p firstSettings) {
	values.SetString(m.Tag, p.SetTemplatetag)
	values.SetBool(m.SSHKeyEnabled, p.SetSshkeyenabled)
	values.SetBool(m.RequiresHVM, p.SetRequireshvm)
}

func registerTemplate(ctx context.Context, o *kit.Operation, m *templateModel) (*api.Creation[cloudstack.Template], error) {
	p := &cloudstack.RegisterTemplateParams{}
	p.SetFormat(m.Format.ValueString())
	p.SetHypervisor(m.Hypervisor.ValueString())
	if m.ForCKS.ValueBool() {
		p.SetForcks(true)
	}
	m.setFirstSettings(p)
	values.SetTrue(m.DeployAsIs, p.SetDeployasis)
	if values.IsSet(m.Details) {
		p.SetDetails(values.ToMap(m.Details))
	}
	// On an older server, the edit that follows sets the type.
	if values.IsSet(m.Type) && o.Client.Require(ctx, "4.19", "template_type") == nil {
		p.SetTemplatetype(m.Type.ValueString())
	}
	if err := m.setDownload(ctx, o, p); err != nil {
		return nil, err
	}
	creation, err := o.Client.Images.RegisterTemplate(ctx, p)
	if err != nil {
		return nil, err
	}
	return api.Begun(creation.ID, func(ctx context.Context) (*cloudstack.Template, error) { return nil, awaitDownload(ctx, o, m) }), nil
}

func awaitDownload(ctx context.Context, o *kit.Operation, m *templateModel) error {
	if _, bounded := ctx.Deadline(); !bounded && !raw.At(o.Config.Raw, "is_ready_timeout").IsNull() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(max(m.ReadyTimeout.ValueInt64(), 1))*time.Second)
		defer cancel()
	}
	err := o.Client.Images.AwaitTemplate(ctx, o.Owner.ProjectID, m.ID.ValueString())
	if errors.Is(err, api.ErrTimeout) {
		return fmt.Errorf("the template is not ready yet. To wait longer, raise `timeouts.create`: %w", err)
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

func findSource(ctx context.Context, o *kit.Operation, m *templateModel) (*source, error) {
	if values.IsSet(m.VolumeID) {
		v, err := o.Client.Storage.Volume(ctx, m.Project.ValueString(), m.VolumeID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("volume_id", err)
		}
		return &source{"volume", api.Named{ID: v.Projectid, Name: v.Project}, api.Named{ID: v.Zoneid, Name: v.Zonename}, v.Account, v.Domainid, v}, nil
	}
	s, err := o.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.SnapshotID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("snapshot_id", err)
	}
	return &source{"snapshot", api.Named{ID: s.Projectid, Name: s.Project}, api.Named{ID: s.Zoneid, Name: s.Zonename}, s.Account, s.Domainid, nil}, nil
}

// checkStopped refuses the volume of an instance that is not stopped, which the server does not copy.
func (s *source) checkStopped() error {
	if v := s.volume; v != nil && v.Virtualmachineid != "" && v.Vmstate != instance.StateStopped {
		return fmt.Errorf("the volume's instance %q is %s. Stop it first, as with `power_state = \"stopped\"`, or copy a snapshot", v.Vmname, v.Vmstate)
	}
	return nil
}

// planCopy checks a source that exists already. The create checks again.
func planCopy(ctx context.Context, p *planning.Planner[templateModel]) {
	replaces := p.Predecessor(ctx, p.Prior.ID, p.Prior.Project) != nil
	if !p.Creating {
		return
	}
	if values.IsSet(p.Plan.Account) {
		p.RequireVersion(ctx, p.Diagnostics, path.Root("account"), "4.19")
	} else if p.Config.Project.IsNull() {
		// The source's project outranks the provider's.
		p.Plan.Project = types.StringUnknown()
	}
	if !values.IsSet(p.Plan.VolumeID) && !values.IsSet(p.Plan.SnapshotID) {
		return
	}
	from, err := findSource(ctx, p.Operation, &p.Plan)
	if err != nil {
		if api.IsNotFound(err) {
			p.AddError(err)
		}
		return
	}
	p.AddError(checkCopyPermissions(ctx, p.Operation, &p.Plan, from))
	// A first create may count on this plan to stop the instance, since its failure loses nothing.
	if err := from.checkStopped(); err != nil && replaces {
		p.AddError(errs.OnAttribute("volume_id", fmt.Errorf("this replacement would delete the template and then fail: %w."+
			" If this plan stops the instance, apply that first with -target", err)))
	}
}

// checkCopyPermissions goes before the copy, which is slow. Only an administrator's copy can be featured, and only
// that of a volume is extractable, if the volume's template is.
func checkCopyPermissions(ctx context.Context, o *kit.Operation, m *templateModel, from *source) error {
	if from.project.ID == "" {
		return nil
	}
	made := imageModel{Public: m.Public, Featured: types.BoolValue(m.Featured.ValueBool() && !o.Client.Images.IsPlainUser(ctx))}
	if v := from.volume; v != nil && v.Templateid != "" && values.IsKnown(m.Extractable) {
		// A template that cannot be read may be either.
		made.Extractable = m.Extractable
		if origin, _ := o.Client.Images.CachedTemplate(ctx, v.Projectid, v.Templateid); origin != nil {
			made.Extractable = types.BoolValue(origin.Isextractable)
		}
	}
	return m.checkNewInProject(ctx, o.Client, made)
}

func copySource(ctx context.Context, o *kit.Operation, m *templateModel) (*api.Creation[cloudstack.Template], error) {
	from, err := findSource(ctx, o, m)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(errs.OnAttribute("volume_id", from.checkStopped()), checkCopyPermissions(ctx, o, m, from)); err != nil {
		return nil, err
	}
	zoneID, zoneErr := kit.Resolve(ctx, "zone", m.Zone, o.Client.Infrastructure.ZoneID, nil)
	if m.Zone.ValueString() == allZones || zoneID != "" && from.zone.ID != "" && zoneID != from.zone.ID {
		err := fmt.Errorf("the template starts in the zone of its %s; omit `zone`, or use `zones` to copy it to others", from.kind)
		return nil, errs.OnAttribute("zone", err)
	}
	_, zonesErr := resolveZones(ctx, o, m.Zones)
	p := &cloudstack.CreateTemplateParams{}
	m.setFirstSettings(p)
	values.SetString(m.VolumeID, p.SetVolumeid)
	values.SetString(m.SnapshotID, p.SetSnapshotid)
	values.SetBool(m.Public, p.SetIspublic)
	values.SetBool(m.Featured, p.SetIsfeatured)
	values.SetNonEmpty(from.project.ID, p.SetProjectid)
	// An older server takes no account for a copy.
	if o.Client.Require(ctx, "4.19", "account") == nil {
		m.InheritAccount(ctx, o.Client, from.account, from.domainID)
		m.Named().Set(p)
	}
	if err := cmp.Or(zoneErr, zonesErr, traits.InheritProject(&m.Project, from.project, from.kind), m.describe(ctx, o.Client, p)); err != nil {
		return nil, err
	}
	creation, err := o.Client.Images.CreateTemplate(ctx, p, values.ToMap(m.Details))
	if err != nil {
		return nil, err
	}
	// The template is read afresh, as after a download, so that the edits that follow start from what a refresh would show.
	return api.Begun(creation.ID, func(ctx context.Context) (*cloudstack.Template, error) {
		_, err := creation.Wait(ctx)
		return nil, err
	}), nil
}
