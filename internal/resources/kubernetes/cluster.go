package kubernetes

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

type clusterResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource                  = (*clusterResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*clusterResource)(nil)
	_ resource.ResourceWithValidateConfig = (*clusterResource)(nil)
)

// NewCluster returns the cloudstack_kubernetes_cluster resource.
func NewCluster() resource.Resource {
	return &clusterResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "kubernetes_cluster"}}}
}

func (r *clusterResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "docker_registry_password_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *clusterModel) error {
		return r.create(ctx, m, values.Coalesce(writeOnly, m.RegistryPassword))
	}, r.read)
}

func (r *clusterResource) create(ctx context.Context, m *clusterModel, registryPassword types.String) error {
	if values.IsSet(m.NetworkID) && values.IsEmpty(m.Account) {
		n, err := r.Client.Networks.Network(ctx, m.Project.ValueString(), m.NetworkID.ValueString())
		// A shared network says nothing of the owner.
		if err == nil && n.Type != "Shared" {
			m.InheritAccount(ctx, r.Client, n.Account, n.Domainid)
			err = kit.InheritProject(&m.Project, api.Named{ID: n.Projectid, Name: n.Project}, "network")
		}
		if err != nil && !api.IsHidden(err) {
			return err
		}
	}
	owner, err := r.Owner(ctx, "project", m.Project, m.Account, m.DomainID)
	if err != nil {
		return err
	}
	p := m.request()
	values.SetString(registryPassword, p.SetDockerregistrypassword)
	more, err := r.resolveReferences(ctx, m, owner.ProjectID, p)
	if err != nil {
		return err
	}
	creation, err := r.Client.Kubernetes.CreateCluster(ctx, owner, p, more)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); err != nil {
		return err
	}
	k, err := r.Client.Kubernetes.SettledCluster(ctx, owner.ProjectID, m.ID.ValueString())
	if err != nil {
		return err
	}
	if k.State != kubernetes.ClusterRunning {
		return fmt.Errorf("the new cluster is in state %s", k.State)
	}
	return r.Client.Kubernetes.EditCluster(ctx, k, kubernetes.ClusterTarget{State: m.State.ValueString(), Autoscaling: m.autoscaling()})
}

func (m *clusterModel) request() *cloudstack.CreateKubernetesClusterParams {
	p := &cloudstack.CreateKubernetesClusterParams{}
	p.SetName(m.Name.ValueString())
	p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
	p.SetSize(cmp.Or(m.Size.ValueInt64(), m.autoscaling().Min, 1))
	values.SetInt(values.NonZero(m.ControlNodes), p.SetControlnodes)
	values.SetInt(values.NonZero(m.EtcdNodes), p.SetEtcdnodes)
	values.SetInt(values.NonZero(m.RootDiskSize), p.SetNoderootdisksize)
	values.SetInt(values.NonZero(m.ASNumber), p.SetAsnumber)
	values.SetString(m.KeyPair, p.SetKeypair)
	values.SetString(m.Hypervisor, p.SetHypervisor)
	values.SetString(m.NetworkID, p.SetNetworkid)
	values.SetString(m.BalancerAddress, p.SetExternalloadbalanceripaddress)
	values.SetString(m.CNIID, p.SetCniconfigurationid)
	values.SetString(m.RegistryURL, p.SetDockerregistryurl)
	values.SetString(m.RegistryUser, p.SetDockerregistryusername)
	return p
}

func (r *clusterResource) resolveReferences(ctx context.Context, m *clusterModel, projectID string, p *cloudstack.CreateKubernetesClusterParams) (kubernetes.ClusterExtras, error) {
	zoneID, err := kit.Resolve(ctx, "zone", r.ZoneOrDefault(m.Zone), r.Client.Infrastructure.ZoneID, p.SetZoneid)
	if err != nil {
		return kubernetes.ClusterExtras{}, err
	}
	offering := kit.InZone(zoneID, r.Client.Offerings.ServiceOfferingID)
	_, versionErr := kit.Resolve(ctx, "kubernetes_version", m.Version, kit.InZone(zoneID, r.Client.Kubernetes.KubernetesVersionID), p.SetKubernetesversionid)
	_, offeringErr := kit.Resolve(ctx, "service_offering", m.Offering, offering, p.SetServiceofferingid)
	offerings, offeringsErr := resolveAll(ctx, "node_offerings", m.NodeOfferings, offering)
	templates, templatesErr := resolveAll(ctx, "node_templates", m.NodeTemplates, func(ctx context.Context, reference string) (string, error) {
		return r.Client.Images.TemplateID(ctx, zoneID, cmp.Or(m.Named(), api.Owner{ProjectID: projectID}), reference)
	})
	more := kubernetes.ClusterExtras{Offerings: offerings, Templates: templates, CNIVariables: values.ToMap(m.CNIVariables), CSI: m.CSI.ValueBool()}
	return more, cmp.Or(versionErr, offeringErr, offeringsErr, templatesErr)
}

func (r *clusterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *clusterResource) read(ctx context.Context, m *clusterModel) error {
	k, err := r.Client.Kubernetes.Cluster(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	return r.load(ctx, m, k)
}

func (r *clusterResource) load(ctx context.Context, m *clusterModel, k *kubernetes.Cluster) error {
	if m.fromAPI(k); !r.isVersionOf(ctx, k, m.Version) {
		m.Version = values.NameOrID(m.Version, api.Named{ID: k.Kubernetesversionid, Name: k.Kubernetesversionname})
	}
	return nil
}

// isVersionOf reports whether a name, a number or an ID means the version that a cluster runs.
func (r *clusterResource) isVersionOf(ctx context.Context, k *kubernetes.Cluster, reference types.String) bool {
	if !values.IsSet(reference) {
		return false
	}
	if (api.Named{ID: k.Kubernetesversionid, Name: k.Kubernetesversionname}).Is(reference.ValueString()) {
		return true
	}
	v, err := r.Client.Kubernetes.CachedKubernetesVersion(ctx, k.Kubernetesversionid)
	return err == nil && v.Semanticversion == reference.ValueString()
}

func (r *clusterResource) checkUpgrade(ctx context.Context, k *kubernetes.Cluster, versionID string) error {
	from, err := r.Client.Kubernetes.CachedKubernetesVersion(ctx, k.Kubernetesversionid)
	if err != nil {
		return err
	}
	to, err := r.Client.Kubernetes.CachedKubernetesVersion(ctx, versionID)
	if err == nil {
		err = kubernetes.CheckUpgrade(from, to)
	}
	return errs.OnAttribute("kubernetes_version", err)
}

func (r *clusterResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *clusterResource) update(ctx context.Context, m, plan *clusterModel) error {
	k, err := r.Client.Kubernetes.SettledCluster(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	to, err := r.offeringChanges(ctx, k, plan)
	if err != nil {
		return err
	}
	if !r.isVersionOf(ctx, k, plan.Version) {
		if to.VersionID, err = kit.Resolve(ctx, "kubernetes_version", plan.Version, kit.InZone(k.Zoneid, r.Client.Kubernetes.KubernetesVersionID), nil); err == nil {
			err = r.checkUpgrade(ctx, k, to.VersionID)
		}
		if err != nil {
			return err
		}
	}
	if !plan.Size.Equal(m.Size) {
		to.Size = plan.Size.ValueInt64()
	}
	if !plan.State.Equal(m.State) {
		to.State = plan.State.ValueString()
	}
	to.Autoscaling = plan.autoscaling()
	return r.Client.Kubernetes.EditCluster(ctx, k, to)
}

func (r *clusterResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *clusterModel) error {
		return r.Client.Kubernetes.DeleteCluster(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
