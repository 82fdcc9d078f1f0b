package kubernetes

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// The versions of the initial inventory. A cluster can go from the first to the second, but not to the third.
const (
	OldVersion  = "v1.30.4"
	NextVersion = "v1.31.2"
	FarVersion  = "v1.33.1"
)

const enabled = "Enabled"

type version struct {
	cloud.Record
	semantic, state string
	least           offering.Size
	iso             *image.Template
	direct          bool
}

var (
	versions      = cloud.NewTable[*version](&cloud.Kind{Name: "kubernetesversion", Noun: "Kubernetes version", KeepsRow: true})
	versionSyntax = regexp.MustCompile(`^\d+(\.\d+){2,}$`)
)

func versionPart() cloud.Part {
	const id = "id:kubernetesversion! "
	return cloud.Part{
		Kinds: []*cloud.Kind{versions.Kind},
		Commands: []cloud.Command{
			{
				Name: "addKubernetesSupportedVersion", Admin: true,
				Params: "name semanticversion! url checksum zoneid:zone mincpunumber:int! minmemory:int! arch@4.20 directdownload:bool@4.18.2", Run: addVersion,
			},
			{Name: "updateKubernetesSupportedVersion", Admin: true, Params: id + "state!", Run: asServerError(updateVersion)},
			{Name: "deleteKubernetesSupportedVersion", Admin: true, Class: "kubernetes.version.DeleteKubernetesSupportedVersionCmd", Params: id,
				TakesRemoved: true, Run: asServerError(deleteVersion)},
			{Name: "listKubernetesSupportedVersions", Params: cloud.PageParams + "id:kubernetesversion zoneid:zone", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*version, versionReply]{
					Key: "kubernetessupportedversion", Rows: versions.All(r), Reply: cloud.With(r.Cloud, describeVersion),
					Fields: cloud.Fields[*version]{"zoneid": func(v *version) string { return cmp.Or(cloud.IDOf(v.Zone), r.Text("zoneid")) }},
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listKubernetesSupportedVersions": reflect.TypeFor[versionReply]()},
		Stock: func(c *cloud.Cloud) {
			for _, name := range []string{OldVersion, NextVersion, FarVersion} {
				v := &version{Record: cloud.Record{Name: name}, semantic: name[1:], least: offering.Size{CPUs: 2, Memory: 2048}}
				if err := v.register(c, "http://images.example.com/"+name+".iso"); err != nil {
					panic(err)
				}
			}
		},
	}
}

func (v *version) register(c *cloud.Cloud, url string) (err error) {
	if v.iso, err = image.SystemISO(c, v.Name+"-Kubernetes-Binaries-ISO", url, v.Zone); err == nil {
		versions.Insert(c, v).state = enabled
	}
	return err
}

type versionReply struct {
	cloud.IdentityReply
	cloud.ZoneFields
	Semantic string `json:"semanticversion"`
	State    string `json:"state"`
	CPUs     int    `json:"mincpunumber"`
	Memory   int    `json:"minmemory"`
	ISOID    string `json:"isoid"`
	ISOState string `json:"isostate"`
	Created  string `json:"created"`
	Arch     string `json:"arch,omitempty"`
	Direct   *bool  `json:"directdownload,omitempty"`
}

func describeVersion(c *cloud.Cloud, v *version) versionReply {
	reply := versionReply{
		v.Identity(), cloud.ZoneFields{}, v.semantic, v.state, v.least.CPUs, v.least.Memory, v.iso.ID, "Creating", cloud.Stamp(v.Created),
		cloud.Newer(c, "4.20", v.iso.Arch), cloud.Newer(c, "4.18.2", &v.direct),
	}
	if v.Zone != nil {
		reply.ZoneFields = v.Zone.Fields()
	}
	if v.iso.Ready() {
		reply.ISOState = "Ready"
	}
	return reply
}

func addVersion(r *cloud.Request) (cloud.Body, error) {
	v := &version{
		Record:   cloud.Record{Name: "v" + r.Text("semanticversion"), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		semantic: r.Text("semanticversion"), least: offering.Size{CPUs: r.Integer("mincpunumber"), Memory: r.Integer("minmemory")},
	}
	if v.Zone != nil {
		v.Name += "-" + v.Zone.Name
	}
	r.SetText("name", &v.Name)
	switch {
	case !versionSyntax.MatchString(v.semantic):
		return nil, cloud.Invalid("Invalid version format, semantic versioning needed")
	case v.least.CPUs < 2 || v.least.Memory < 2048:
		return nil, cloud.APIError(cloud.CodeInternal, "Invalid value for mincpunumber or minmemory parameter. Minimum 2 vCPUs and 2048MB memory required")
	}
	// A KVM host checks the URL of a direct download.
	if v.direct = r.Flag("directdownload"); v.direct && r.Hypervisor != infrastructure.KVM || v.register(r.Cloud, r.Text("url")) != nil {
		return nil, cloud.Uncaught("Unable to register binaries ISO for supported kubernetes version, %s, with url: %s", v.Name, r.Text("url"))
	}
	r.SetText("arch", &v.iso.Arch)
	return cloud.Wrap("kubernetessupportedversion", describeVersion(r.Cloud, v))
}

func updateVersion(r *cloud.Request) (cloud.Body, error) {
	v, state := cloud.Arg[*version](r, "id"), r.Text("state")
	if state != enabled && state != "Disabled" {
		return nil, cloud.Invalid("Invalid value for state parameter")
	}
	v.state = state
	return cloud.Wrap("kubernetessupportedversion", describeVersion(r.Cloud, v))
}

func deleteVersion(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*version](r, "id")
	if v.Removed {
		return nil, cloud.Invalid("Invalid Kubernetes version id specified")
	}
	if clusters.Any(r, func(k *cluster) bool { return k.version == v }) {
		return nil, cloud.Uncaught("Unable to delete Kubernetes version ID: %s. Existing clusters currently using the version.", v.ID)
	}
	image.Templates.Remove(r, v.iso)
	versions.Remove(r, v)
	return cloud.Success()
}

func (v *version) checkUsable(in *cloud.Zone) error {
	switch {
	case v.Removed || v.state != enabled || v.Zone != nil && v.Zone != in:
		return cloud.Invalid("Kubernetes version ID: %s is disabled, or not available for zone ID: %s", v.ID, in.ID)
	case !v.iso.Ready():
		return cloud.Invalid("ISO associated with version ID: %s is not in Ready state for datacenter ID: %s", v.ID, in.ID)
	}
	return nil
}

func (v *version) checkOffering(o *offering.Service) error {
	if o.Custom() || o.CPUs < v.least.CPUs || o.Memory < v.least.Memory {
		return cloud.Invalid("Given service offering ID: %s is not suitable for Kubernetes cluster", o.ID)
	}
	return nil
}

func (v *version) checkUpgrade(to *version) error {
	from, next := cloud.Each(strings.Split(v.semantic, "."), cloud.Atoi), cloud.Each(strings.Split(to.semantic, "."), cloud.Atoi)
	switch {
	case slices.Compare(next, from) < 0:
		return cloud.Invalid("Kubernetes clusters can not be downgraded, current version: %s, upgrade version: %s", v.semantic, to.semantic)
	case next[0] != from[0] || next[1] > from[1]+1:
		return cloud.Invalid("Kubernetes clusters can be upgraded between next minor or patch version releases, current version: %s, upgrade version: %s",
			v.semantic, to.semantic)
	}
	return nil
}
