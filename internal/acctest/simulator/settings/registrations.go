package settings

import (
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// registration puts an extension in charge of a cluster, and ends with that.
type registration struct {
	cloud.Record
	extension *extension
	cluster   *infrastructure.Cluster
	details   map[string]string
}

var registrations = cloud.NewTable[*registration](&cloud.Kind{Name: "registration", Noun: "registration"})

func registrationPart() cloud.Part {
	const params = "extensionid:extension! resourceid! resourcetype! "
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "registerExtension", Since: extensionsSince, Admin: true, Params: params + "details:map", Run: registerExtension},
			{Name: "unregisterExtension", Since: extensionsSince, Admin: true, Params: params, Run: unregisterExtension},
		},
		Extensions: []cloud.Extension{
			{Command: "updateCluster", Params: "externaldetails:map@4.21.0", Around: updateRegistration},
			{Command: "addCluster", Params: "extensionid:extension@4.21.0", Around: addRegisteredCluster},
		},
		Hooks: []cloud.Hook{infrastructure.ExtensionOf.AnsweredBy(func(c *cloud.Cloud, cluster *infrastructure.Cluster) []*cloud.Record {
			if held := registrationWith(c, cluster); held != nil {
				return []*cloud.Record{held.extension.Row()}
			}
			return nil
		})},
	}
}

type registrationReply struct {
	cloud.IdentityReply
	Type    string            `json:"type"`
	Details map[string]string `json:"details,omitempty"`
}

func (held *registration) reply() registrationReply {
	return registrationReply{held.cluster.Identity(), "Cluster", held.details}
}

func registrationsOf(r *cloud.Request, e *extension) []*registration {
	return registrations.Where(r, func(held *registration) bool { return held.extension == e && !held.cluster.Removed })
}

func registrationWith(in cloud.Holder, cluster *infrastructure.Cluster) *registration {
	return registrations.First(in, func(held *registration) bool { return held.cluster == cluster })
}

func namedCluster(r *cloud.Request) (*infrastructure.Cluster, error) {
	cluster, found := cloud.Lookup[*infrastructure.Cluster](r.Cloud, r.Text("resourceid"))
	if !found || r.Text("resourcetype") != "Cluster" {
		return nil, cloud.Invalid("Invalid cluster ID specified")
	}
	return cluster, nil
}

func registerExtension(r *cloud.Request) (cloud.Body, error) {
	e := cloud.Arg[*extension](r, "extensionid")
	cluster, err := namedCluster(r)
	switch {
	case err != nil:
		return nil, err
	case !cluster.IsExternal():
		return nil, cloud.Uncaught("Cluster ID: %d is not of the right hypervisor type", cluster.Number)
	case registrationWith(r, cluster) != nil:
		return nil, cloud.Uncaught("An extension is already registered with this cluster: %s", cluster.Name)
	}
	registrations.Insert(r, &registration{extension: e, cluster: cluster, details: r.Merged("details")})
	return cloud.Wrap("extension", describeExtension(r, e))
}

// unregisterExtension ends the cluster's registration, whichever extension the request names.
func unregisterExtension(r *cloud.Request) (cloud.Body, error) {
	cluster, err := namedCluster(r)
	if err != nil {
		return nil, err
	}
	registrations.Drop(r, func(held *registration) bool { return held.cluster == cluster })
	return cloud.Wrap("extension", describeExtension(r, cloud.Arg[*extension](r, "extensionid")))
}

func updateRegistration(r *cloud.Request, run cloud.Handler) (cloud.Body, error) {
	if cluster := cloud.Arg[*infrastructure.Cluster](r, "id"); r.Has("externaldetails") {
		held := registrationWith(r, cluster)
		if held == nil {
			return nil, cloud.Invalid("Cluster: %s is not registered with any extension, details cannot be updated", cluster.Name)
		}
		held.details = r.Merged("externaldetails")
	}
	return run(r)
}

func addRegisteredCluster(r *cloud.Request, run cloud.Handler) (cloud.Body, error) {
	e := cloud.Arg[*extension](r, "extensionid")
	if e != nil && !strings.EqualFold(r.Text("hypervisor"), "External") {
		return nil, cloud.Invalid("Extension can be specified only for External hypervisor type")
	}
	body, err := run(r)
	if e != nil && err == nil {
		made := infrastructure.Clusters.First(r, func(c *infrastructure.Cluster) bool {
			return c.Pod.ID == r.Text("podid") && c.Name == r.Text("clustername")
		})
		registrations.Insert(r, &registration{extension: e, cluster: made})
	}
	return body, err
}
