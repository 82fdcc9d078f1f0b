package instance

import (
	"cmp"
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// Create only warns of what the read afterwards finds amiss, since an error would taint a working instance.
func (r *instanceResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var config, plan model
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config), req.Plan.Get(ctx, &plan)) {
		return
	}
	// What the deployment does not bring enters the model once it exists.
	m := plan
	m.TagsModel, m.DataDisks, m.VolumeTags = traits.NoTags(), values.BlockList[diskModel](m.DataDisks, nil), types.MapNull(types.StringType)
	m.publicIP, m.ISO = publicIP{Associate: no}, types.StringNull()
	e := &updater{machine: &machine{Provider: r.Provider, m: &m, private: &privateState{}, diags: &resp.Diagnostics}, plan: &plan, config: &config}
	defer e.private.save(ctx, resp.Private, &resp.Diagnostics)
	bounded, cancel := traits.Bound(ctx, plan.Timeouts.Create, defaultTimeouts.Create)
	defer cancel()
	err := e.create(bounded)
	r.FinishCreate(ctx, req, resp, &m, err)
	if arguments.Applied(ctx, req.Config.Raw, resp.Private, &resp.Diagnostics); resp.Diagnostics.HasError() {
		return
	}
	if held, err := e.readBack(ctx, resp.State); err != nil {
		r.WarnUnread(&resp.Diagnostics, err)
	} else {
		lifecycle.ConfirmCreate(req, resp, held)
	}
}

func (e *updater) create(ctx context.Context) error {
	d, err := e.deployment(ctx)
	if err != nil {
		return err
	}
	// Disks, an ISO and an OS type come before the first start, which works on every release.
	run := e.plan.PowerState.ValueString() == running || !values.IsKnown(e.plan.PowerState) && e.plan.StartVM.ValueBool()
	// A deployment that fails to start destroys its volumes, so one with earlier data starts apart too.
	complete := values.IsEmpty(e.plan.DataDisks) && values.IsEmpty(e.config.OSType) && (values.IsEmpty(e.plan.ISO) || e.plan.ISO.Equal(e.plan.Template))
	d.SetStartvm(run && complete && e.source == nil)
	if err := e.deployPassword(ctx, d, run); err != nil {
		return errs.OnAttribute("password_wo", err)
	}
	if err := e.reclaimKeptVolumes(ctx, d); err != nil {
		return errs.OnAttribute("data_disk", err)
	}
	if err := e.exchangeVolumes(ctx); err != nil {
		return err
	}
	creation, err := e.Client.Instances.DeployInstance(ctx, d)
	if err != nil {
		return err
	}
	e.m.ID = types.StringValue(creation.ID)

	tagged := e.startTagging(ctx, nil)
	projectID, _ := d.GetProjectid()
	claimErr := e.claimRestoredDisks(ctx, projectID)
	vm, err := e.Client.Instances.AwaitDeployment(ctx, projectID, creation)
	if err := cmp.Or(err, tagged(), claimErr); err != nil {
		return err
	}
	if e.vm = vm; vm.State == instance.StateError {
		return errors.New("the server could not start the instance, and left it in state Error")
	}
	e.m.fromAPI(vm, e.private, false)
	e.private.DefaultNetwork, e.private.IP6Addresses = e.m.NetworkID.ValueString(), ip6Addresses(e.config.declared())

	err = inOrder(ctx, e.sendUserDataAfterBackup, e.recordUserData, e.readStorage, e.growRestoredRoot,
		e.applyFirstOSType, e.applyDataDisks, e.applyVolumeTags, e.applyISO, e.applyPassword)
	if err == nil && run && e.vm.State != instance.StateRunning {
		err = e.start(ctx, e.plan.where())
	}
	if err == nil {
		// Protection comes last, so that an instance that failed earlier can be replaced.
		err = inOrder(ctx, e.applyAddress, e.applySettings)
	}
	e.private.RootSize = cmp.Or(e.plan.RootDiskSize.ValueInt64(), e.m.RootDiskSize.ValueInt64())
	e.m.fromAPI(e.vm, e.private, false)
	return err
}

func (e *updater) deployment(ctx context.Context) (*instance.Deployment, error) {
	plan := e.plan
	d := &instance.Deployment{Details: values.ToMap(plan.Details)}
	zoneID, err := kit.Resolve(ctx, "zone", e.ZoneOrDefault(plan.Zone), e.Client.Infrastructure.ZoneID, d.SetZoneid)
	if err != nil {
		return nil, err
	}
	if err := e.inheritOwner(ctx); err != nil {
		return nil, err
	}
	projectID, err := kit.Resolve(ctx, "project", e.m.Project, e.Client.ProjectID, d.SetProjectid)
	if err != nil {
		return nil, err
	}
	owner := cmp.Or(e.m.Named(), api.Owner{ProjectID: projectID})
	owner.Set(d)
	templateID, templateErr := kit.Resolve(ctx, "template", plan.Template, templateResolver(e.Client, zoneID, owner), d.SetTemplateid)
	serviceOffering, diskOffering := kit.InZone(zoneID, e.Client.Offerings.ServiceOfferingID), kit.InZone(zoneID, e.Client.Offerings.DiskOfferingID)
	offeringID, offeringErr := kit.Resolve(ctx, "service_offering", plan.ServiceOffering, serviceOffering, d.SetServiceofferingid)
	_, diskErr := kit.Resolve(ctx, "disk_offering", plan.DiskOffering, diskOffering, d.SetDiskofferingid)
	_, rootErr := kit.Resolve(ctx, "override_disk_offering", plan.RootDiskOffering, diskOffering, d.SetOverridediskofferingid)
	_, osErr := kit.Resolve(ctx, "os_type", e.config.OSType, e.Client.Images.OSTypeID, nil)
	if err := cmp.Or(templateErr, offeringErr, diskErr, rootErr, osErr); err != nil {
		return nil, err
	}
	err = cmp.Or(e.deploySize(ctx, d, offeringID), e.deployInterfaces(ctx, d, zoneID), e.checkDiskOfferings(ctx, zoneID))
	if err != nil {
		return nil, err
	}

	if err := e.deployImage(ctx, d, projectID, zoneID, templateID); err != nil {
		return nil, err
	}
	if _, err := e.readyISO(ctx, owner, zoneID); err != nil {
		return nil, err
	}
	name := plan.Name
	if values.IsSet(plan.NamePrefix) {
		name = types.StringValue(plan.NamePrefix.ValueString() + randomSuffix())
	}
	values.SetString(name, d.SetName)
	values.SetString(name, d.SetDisplayname)
	values.SetString(plan.DisplayName, d.SetDisplayname)
	values.SetString(e.config.Hypervisor, d.SetHypervisor)
	values.SetString(plan.Group, d.SetGroup)
	values.SetString(plan.HostID, d.SetHostid)
	values.SetString(plan.ClusterID, d.SetClusterid)
	values.SetString(plan.PodID, d.SetPodid)
	values.SetBool(plan.DynamicScaling, d.SetDynamicscalingenabled)
	values.SetInt(plan.LeaseDays, d.SetLeaseduration)
	values.SetNonEmpty(plan.leaseAction(), d.SetLeaseexpiryaction)
	setList(values.ToSlice(plan.AffinityIDs), d.SetAffinitygroupids)
	setList(values.ToSlice(plan.AffinityNames), d.SetAffinitygroupnames)
	setList(values.ToSlice(plan.SecurityIDs), d.SetSecuritygroupids)
	setList(values.ToSlice(plan.SecurityNames), d.SetSecuritygroupnames)
	instance.NameKeyPairs(d, plan.keyNames())
	if mode := plan.uefiMode(); mode != "" {
		d.SetBoottype("UEFI")
		d.SetBootmode(mode)
	}
	if values.IsSet(plan.Properties) {
		d.SetProperties(values.ToMap(plan.Properties))
	}
	if list := values.ToMap(plan.NICNetworkList); len(list) > 0 {
		d.SetNicnetworklist([]map[string]string{{"nic": list["nic"], "network": list["network"]}})
	}
	if data := e.declaredUserData(); d.BackupID == "" {
		values.SetNonEmpty(data.Base64, d.SetUserdata)
		values.SetNonEmpty(data.ID, d.SetUserdataid)
		d.UserDataDetails = data.Details
	}
	return d, nil
}

// deployImage waits for the template, if one is named, and says what the root disk is made from.
func (e *updater) deployImage(ctx context.Context, d *instance.Deployment, projectID, zoneID, templateID string) error {
	if templateID != "" {
		if err := e.Client.Images.AwaitTemplateIn(ctx, projectID, zoneID, templateID); err != nil {
			return errs.OnAttribute("template", err)
		}
	}
	if e.plan.restores() {
		return e.deployOrigin(ctx, d, projectID, zoneID)
	}
	return e.deployRootDisk(ctx, d, projectID, templateID)
}

func setList(values []string, set func([]string)) {
	if len(values) > 0 {
		set(values)
	}
}

// inheritOwner gives an instance without a project or an account that of its default network.
func (e *updater) inheritOwner(ctx context.Context) error {
	network := e.config.defaultInterface().NetworkID
	if values.IsSet(e.m.Project) || values.IsSet(e.m.Account) || !values.IsSet(network) {
		return nil
	}
	found, err := e.Client.Networks.CachedNetwork(ctx, "", network.ValueString())
	if api.IsHidden(err) {
		// The caller may be allowed to use a network that it cannot list. If not, the deployment says so.
		return nil
	}
	if err != nil {
		return err
	}
	if found.Projectid == "" {
		if found.Acltype != "Domain" {
			e.m.InheritAccount(ctx, e.Client, found.Account, found.Domainid)
		}
		return nil
	}
	e.m.Project = types.StringValue(found.Projectid)
	// The name reads better in state, but a namesake may make it useless for look-ups.
	if id, _ := e.Client.ProjectID(ctx, found.Project); id == found.Projectid {
		e.m.Project = types.StringValue(found.Project)
	}
	return nil
}

// ownerOf is whom to name for an instance's volumes, addresses and images.
func ownerOf(ctx context.Context, client *service.Client, vm *cloudstack.VirtualMachine) api.Owner {
	return client.ActingFor(ctx, api.Owner{ProjectID: vm.Projectid, Account: vm.Account, DomainID: vm.Domainid})
}

// latest keeps a command's result as the instance's description. Results lack the user data.
func (x *machine) latest(vm *cloudstack.VirtualMachine, err error) error {
	if err == nil {
		vm.Userdata = cmp.Or(vm.Userdata, x.vm.Userdata)
		x.vm = vm
	}
	return err
}
