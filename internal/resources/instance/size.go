package instance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
)

type sizing struct {
	ServiceOffering types.String `tfsdk:"service_offering"`
	CPUNumber       types.Int64  `tfsdk:"cpu_number"`
	CPUSpeed        types.Int64  `tfsdk:"cpu_speed"`
	Memory          types.Int64  `tfsdk:"memory"`
}

// dimension is a part of the size, which an argument or a key of details can set.
type dimension struct {
	argument, detail string
	value            *types.Int64
}

func (s *sizing) dimensions() [3]dimension {
	return [3]dimension{
		{"cpu_number", instance.DetailCPUs, &s.CPUNumber},
		{"cpu_speed", instance.DetailMHz, &s.CPUSpeed},
		{"memory", instance.DetailMemory, &s.Memory},
	}
}

func parts(s instance.Size) [3]int64 { return [3]int64{s.CPUs, s.MHz, s.MiB} }

func sizeOf(parts [3]int64) instance.Size {
	return instance.Size{CPUs: parts[0], MHz: parts[1], MiB: parts[2]}
}

// declaredSize returns what a configuration asks for, by argument or through details. The rest is null.
func (m *model) declaredSize() (size [3]types.Int64) {
	for i, d := range m.dimensions() {
		detail, _ := m.Details.Elements()[d.detail].(types.String)
		size[i] = *d.value
		if number, err := strconv.ParseInt(detail.ValueString(), 10, 64); err == nil {
			size[i] = values.Coalesce(size[i], types.Int64Value(number))
		} else if detail.IsUnknown() || m.Details.IsUnknown() {
			size[i] = values.Coalesce(size[i], types.Int64Unknown())
		}
	}
	return size
}

func serviceOfferingOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Serviceofferingid, Name: vm.Serviceofferingname}
}

func (m *model) sizeFromAPI(vm *cloudstack.VirtualMachine) {
	m.ServiceOffering = values.NameOrID(m.ServiceOffering, serviceOfferingOf(vm))
	for i, value := range parts(instance.SizeOf(vm)) {
		*m.dimensions()[i].value = types.Int64Value(value)
	}
}

func (p planner) planSize() {
	newOffering := p.ReferenceChanged(p.Prior.ServiceOffering, &p.Plan.ServiceOffering, p.live.Named(serviceOfferingOf))
	for i, declared := range p.Config.declaredSize() {
		planned := p.Plan.dimensions()[i].value
		// State from 0.6.0 has no size until its first refresh.
		unrecorded := planned.IsNull() && !values.HasChange(p.Prior.Details, p.Plan.Details)
		if !declared.IsNull() && !unrecorded {
			*planned = declared
		} else if newOffering {
			*planned = types.Int64Unknown()
		}
	}
	if newOffering && p.Config.HAEnabled.IsNull() {
		p.Plan.HAEnabled = types.BoolUnknown()
	}
}

// fit returns the whole size that an instance would have on an offering, and the
// part of it that the offering leaves open, which is all that may be sent.
func (e *updater) fit(offering *cloudstack.ServiceOffering, current instance.Size) (whole, open instance.Size, err error) {
	fixed := parts(instance.Size{CPUs: int64(offering.Cpunumber), MHz: int64(offering.Cpuspeed), MiB: int64(offering.Memory)})
	var all, chosen [3]int64
	for i, declared := range e.config.declaredSize() {
		argument := e.config.dimensions()[i].argument
		if fixed[i] == 0 {
			chosen[i] = cmp.Or(declared.ValueInt64(), parts(current)[i])
		}
		switch all[i] = cmp.Or(fixed[i], chosen[i]); {
		case all[i] == 0:
			return whole, open, errs.OnAttribute(argument, fmt.Errorf("the offering %q is custom, and needs `%s`", offering.Name, argument))
		case values.IsKnown(declared) && declared.ValueInt64() != all[i]:
			err := fmt.Errorf("the offering %q fixes `%s` at %d; to set it, choose a custom offering", offering.Name, argument, all[i])
			return whole, open, errs.OnAttribute(argument, err)
		}
	}
	return sizeOf(all), sizeOf(chosen), checkSizeLimits(offering, sizeOf(chosen))
}

// checkSizeLimits holds the parts of a size that are set against the range of a constrained offering.
func checkSizeLimits(offering *cloudstack.ServiceOffering, size instance.Size) error {
	for _, limit := range []struct {
		argument, detail string
		value            int64
	}{{"cpu_number", "cpunumber", size.CPUs}, {"memory", "memory", size.MiB}} {
		least, leastErr := strconv.ParseInt(offering.Serviceofferingdetails["min"+limit.detail], 10, 64)
		most, mostErr := strconv.ParseInt(offering.Serviceofferingdetails["max"+limit.detail], 10, 64)
		if limit.value != 0 && cmp.Or(leastErr, mostErr) == nil && (limit.value < least || limit.value > most) {
			err := fmt.Errorf("the offering %q takes a `%s` from %d to %d, not %d", offering.Name, limit.argument, least, most, limit.value)
			return errs.OnAttribute(limit.argument, err)
		}
	}
	return nil
}

// planNewSize refuses a size that the deployment would, before a replacement destroys anything.
func (p planner) planNewSize(ctx context.Context) {
	declared := p.Config.declaredSize()
	size := instance.Size{CPUs: declared[0].ValueInt64(), MiB: declared[2].ValueInt64()}
	if size == (instance.Size{}) || !values.IsKnown(p.Plan.ServiceOffering) {
		return
	}
	// The zone or the offering may be one that this very plan creates, so the apply reports a failure to find them.
	zoneID, _ := p.Client.Infrastructure.ZoneID(ctx, p.Plan.Zone.ValueString())
	id, err := p.Client.Offerings.ServiceOfferingID(ctx, zoneID, p.Plan.ServiceOffering.ValueString())
	if err != nil {
		return
	}
	if offering, err := p.Client.Offerings.CachedServiceOffering(ctx, id); err == nil {
		p.AddError(checkSizeLimits(offering, size))
	}
}

func (e *updater) deploySize(ctx context.Context, d *instance.Deployment, offeringID string) error {
	offering, err := e.Client.Offerings.CachedServiceOffering(ctx, offeringID)
	if err != nil {
		return errs.OnAttribute("service_offering", err)
	}
	if size := e.plan.RootDiskSize.ValueInt64(); offering.Rootdisksize != 0 && size > offering.Rootdisksize && values.IsEmpty(e.plan.RootDiskOffering) {
		return errs.OnAttribute("root_disk_size", fmt.Errorf("the offering %q fixes the root disk at %d GiB", offering.Name, offering.Rootdisksize))
	}
	_, open, err := e.fit(offering, instance.Size{})
	maps.DeleteFunc(d.Details, func(key, _ string) bool { return isSizeDetail(key) })
	maps.Copy(d.Details, open.Details())
	return err
}

func isSizeDetail(key string) bool {
	return key == instance.DetailCPUs || key == instance.DetailMHz || key == instance.DetailMemory
}

// resizing is a planned change of offering or size.
type resizing struct {
	needed, live, uncertain bool
	offeringID              string
	open                    instance.Size
}

// argument names what asks for the resize.
func (resizing) argument(prior, plan *model) string {
	if prior.ServiceOffering.Equal(plan.ServiceOffering) {
		for i, d := range plan.dimensions() {
			if !d.value.Equal(*prior.dimensions()[i].value) {
				return d.argument
			}
		}
	}
	return "service_offering"
}

func (e *updater) planResize(ctx context.Context) (resizing, error) {
	current := instance.SizeOf(e.vm)
	r := resizing{offeringID: e.vm.Serviceofferingid, uncertain: e.plan.ServiceOffering.IsUnknown()}
	newOffering := !e.Means(e.plan.ServiceOffering.ValueString(), serviceOfferingOf(e.vm))
	r.needed = newOffering
	for i, declared := range e.config.declaredSize() {
		r.uncertain = r.uncertain || declared.IsUnknown()
		r.needed = r.needed || !declared.IsNull() && declared.ValueInt64() != parts(current)[i]
	}
	if !r.needed || r.uncertain {
		return r, nil
	}
	var err error
	if newOffering {
		inZone := kit.InZone(e.vm.Zoneid, e.Client.Offerings.ServiceOfferingID)
		if r.offeringID, err = kit.Resolve(ctx, "service_offering", e.plan.ServiceOffering, inZone, nil); err != nil {
			return r, err
		}
	}
	offering, err := e.Client.Offerings.CachedServiceOffering(ctx, r.offeringID)
	if err != nil {
		return r, errs.OnAttribute("service_offering", err)
	}
	var whole instance.Size
	if whole, r.open, err = e.fit(offering, current); err != nil {
		return r, err
	}
	grows := whole != current && whole.CPUs >= current.CPUs && whole.MHz >= current.MHz && whole.MiB >= current.MiB
	if grows && e.vm.State == instance.StateRunning && e.vm.Isdynamicallyscalable && !e.plan.forbidsScaling() {
		r.live, err = e.scalesLive(ctx, offering)
	}
	return r, err
}

func (e *updater) scalesLive(ctx context.Context, to *cloudstack.ServiceOffering) (bool, error) {
	if may, err := e.cloudMayScale(ctx); !may {
		return false, err
	}
	from, err := e.Client.Offerings.CachedServiceOffering(ctx, e.vm.Serviceofferingid)
	if api.IsNotFound(err) {
		return false, nil
	}
	return err == nil && from.Dynamicscalingenabled == to.Dynamicscalingenabled && (from.Iscustomized || e.vm.Hypervisor != catalog.KVM), err
}

// resizeLive tries without a stop, and returns what is left to do in one.
func (e *updater) resizeLive(ctx context.Context, r resizing) (resizing, error) {
	err := e.applyResize(r)(ctx)
	if err == nil || !isRefusal(err) || !e.mayStop() || !api.IsRefusal(err, "scal") {
		return resizing{}, err
	}
	e.diags.AddAttributeWarning(path.Root(r.argument(e.m, e.plan)), e.vm.Name+" is restarted to resize it",
		"The server would not resize the running instance: "+err.Error())
	r.live = false
	return r, nil
}

func (e *updater) applyResize(r resizing) func(context.Context) error {
	return func(ctx context.Context) error {
		if r.needed {
			if err := e.latest(e.Client.Instances.ResizeInstance(ctx, e.vm, r.offeringID, r.open)); err != nil {
				return errs.OnAttribute(r.argument(e.m, e.plan), err)
			}
		}
		e.m.ServiceOffering = e.plan.ServiceOffering
		e.m.sizeFromAPI(e.vm)
		return nil
	}
}
