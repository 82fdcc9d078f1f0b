package image

import (
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

const defaultArch = "x86_64"

type Template struct {
	cloud.Record
	Zones                                 []*cloud.Zone
	format, Hypervisor, Arch              string
	kind                                  string    // its type, if one was given
	source                                *Template // what the volume that it copies was made from
	link                                  string    // to download it from
	url, checksum, tag                    string
	OSType                                *cloud.Record
	Details                               map[string]string
	crossZones, featured, builtIn         bool
	extractable, Scalable, direct         bool
	PasswordEnabled, keyEnabled, needsHVM bool
	forKubernetes, DeployAsIs, Bootable   bool
	making                                bool      // it is being copied from a volume or a snapshot
	registered                            time.Time // on the real clock, which downloads follow

	UserData       *UserData
	UserDataPolicy string
}

var Templates = cloud.NewTable[*Template](&cloud.Kind{
	Name: "template", Noun: "template", InstanceType: "Template", TagType: "Template", OtherTagType: "ISO",
	KeepsRow: true, MissedByJob: true, BlocksProject: true,
})

// Instance is an instance, as its template sees it.
type Instance interface {
	cloud.Object
	InstanceName() string
	SetOSType(*cloud.Record)
}

// TemplateUsers finds the instances that run from a template.
const TemplateUsers cloud.Query[*Template, Instance] = "users of a template"

func templatePart() cloud.Part {
	const traits = ` arch@4.20 details:map forcks:bool@4.21.0 isdynamicallyscalable:bool ostypeid:ostype
		passwordenabled:bool requireshvm:bool sshkeyenabled:bool `
	return cloud.Part{
		Kinds: []*cloud.Kind{Templates.Kind},
		Commands: []cloud.Command{
			{Name: "registerTemplate", Run: registerTemplate, AllZones: true,
				Params: cloud.OwnerParams + traits + permissionParams + `name! displaytext!<4.19#4096 format! hypervisor!
			url!#2048 zoneid:zone zoneids:[]zone bits:int checksum directdownload:bool templatetag deployasis:bool@4.15.1 templatetype@4.19.0`},
			{
				Name: "updateTemplate", Run: updateTemplate,
				Params: traits + "id:template! name displaytext#4096 format cleanupdetails:bool templatetag@4.20.0 templatetype",
			},
			{Name: "copyTemplate", Class: "template.CopyTemplateCmd", Subject: "id", Params: copyParams, Run: copyTemplate},
			{
				Name: "deleteTemplate", Class: "template.DeleteTemplateCmd", Subject: "id", Run: deleteTemplate,
				Params: "id:template! zoneid:zone forced:bool@4.9+ issystem:bool@4.20.0",
			},
			{Name: "listTemplates", Run: listTemplates, Params: cloud.TaggedParams + `templatefilter! id:template ids:[]template@4.9 name zoneid:zone
			hypervisor arch@4.20 isready:bool@4.21.0 showunique:bool@4.13.2 details:list@4.15`},
		},
		Replies: cloud.Replies{"listTemplates": reflect.TypeFor[templateReply]()},
		Stock:   stockTemplates,
	}
}

func registerTemplate(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	t := &Template{
		Record: r.Described(), format: strings.ToUpper(r.Text("format")), Arch: defaultArch, needsHVM: true,
		Hypervisor: cloud.OneOf(r.Text("hypervisor"), infrastructure.Simulator, infrastructure.KVM, infrastructure.VMware, infrastructure.XenServer, "Hyperv", "LXC"),
		url:        r.Text("url"), checksum: r.Text("checksum"), direct: r.Flag("directdownload"),
		Details: map[string]string{}, registered: time.Now(),
	}
	t.Owner = owner
	if err := cmp.Or(placeTemplate(r, t), checkImageURL(t.url, t.format), applyType(r, t)); err != nil {
		return nil, err
	}
	if t.Hypervisor == "" {
		return nil, cloud.Invalid("Hypervisor Type: %s is invalid.", r.Text("hypervisor"))
	}
	if t.DeployAsIs = r.Flag("deployasis") && t.Hypervisor == infrastructure.VMware; t.DeployAsIs {
		t.OSType = &cloud.Record{Name: "OVF Configured OS"}
	} else if !r.Has("ostypeid") {
		return nil, cloud.Invalid("Please provide a guest OS type")
	}
	applyTraits(r, t)
	applyPermissions(r, t, owner.Admin)
	Templates.Insert(r, t)
	return cloud.Page(r, "template", t.copies(), cloud.With(r, describeTemplate))
}

func placeTemplate(r *cloud.Request, t *Template) error {
	ids := slices.Concat(r.List("zoneid"), r.List("zoneids"))
	t.crossZones = slices.Contains(ids, cloud.Everything)
	switch {
	case r.Has("zoneid") && r.Has("zoneids"):
		return cloud.APIError(cloud.CodeInvalid, "Both zoneid and zoneids cannot be specified at the same time")
	case len(ids) == 0:
		return cloud.APIError(cloud.CodeInvalid, "Either zoneid or zoneids is required. Both cannot be null.")
	case t.crossZones && len(ids) > 1:
		return cloud.APIError(cloud.CodeInvalid, "Parameter zoneids cannot combine all zones (-1) option with other zones")
	case t.crossZones && !t.Owner.Admin:
		return cloud.Invalid("Please specify a valid zone Id. Only admins can create templates in all zones.")
	}
	t.Zones = infrastructure.Zones.Where(r, func(z *cloud.Zone) bool { return t.crossZones || slices.Contains(ids, z.ID) })
	return nil
}

func checkImageURL(address, format string) error {
	suffixes := map[string][]string{
		"VHD": {"vhd"}, "VHDX": {"vhdx"}, "QCOW2": {"qcow2", "img"}, "OVA": {"ova"}, "TAR": {"tar"}, "RAW": {"img", "raw"}, "VMDK": {"vmdk"}, isoFormat: {"iso"},
	}[format]
	if suffixes == nil {
		return cloud.Invalid("Image format: %s is incorrect.", format)
	}
	parsed, err := url.Parse(address)
	if err != nil || cloud.OneOf(parsed.Scheme, "http", "https", "nfs") == "" {
		return cloud.Invalid("Unsupported scheme for url: %s", address)
	}
	for _, suffix := range suffixes {
		for _, compression := range []string{"", ".zip", ".bz2", ".gz", ".xz"} {
			if strings.HasSuffix(strings.ToLower(parsed.Path), suffix+compression) {
				return nil
			}
		}
	}
	return cloud.Invalid("Please specify a valid URL. URL:%s is an invalid for the format %s", address, strings.ToLower(format))
}

// applyTraits sets what both registering and updating take.
func applyTraits(r *cloud.Request, t *Template) {
	r.SetText("arch", &t.Arch)
	r.SetText("templatetag", &t.tag)
	r.SetFlag("forcks", &t.forKubernetes)
	r.SetFlag("isdynamicallyscalable", &t.Scalable)
	r.SetFlag("passwordenabled", &t.PasswordEnabled)
	r.SetFlag("requireshvm", &t.needsHVM)
	r.SetFlag("sshkeyenabled", &t.keyEnabled)
	t.OSType = cmp.Or(cloud.Arg[*cloud.Record](r, "ostypeid"), t.OSType)
	if r.Flag("cleanupdetails") {
		t.Details = map[string]string{}
	} else if r.Has("details") {
		t.Details = r.FirstEntry("details")
	}
}

func applyType(r *cloud.Request, t *Template) error {
	kind := cloud.OneOf(r.Text("templatetype"), "USER", "ROUTING", "BUILTIN", "SYSTEM", cloud.Newer(r.Cloud, "4.19", "VNF"))
	switch {
	case !r.Has("templatetype"):
		return nil
	case !r.Knows("4.19") && !r.Caller.Admin:
		return cloud.Denied("Parameter templatetype can only be specified by a Root Admin, permission denied")
	case kind == "":
		return cloud.Invalid("Please specify a valid templatetype")
	case (kind == "SYSTEM" || kind == "BUILTIN") && !t.crossZones:
		return cloud.Invalid("System and Builtin templates must be cross zone.")
	case kind != "USER" && kind != "VNF" && !r.Caller.AnyAdmin():
		return cloud.Invalid("Users can not update Template to template type %s.", kind)
	}
	t.kind = kind
	return nil
}

// applyPermissions drops isfeatured in silence unless mayFeature, which each command decides in its own way.
func applyPermissions(r *cloud.Request, t *Template, mayFeature bool) {
	r.SetFlag("ispublic", &t.Public)
	r.SetFlag("isextractable", &t.extractable)
	if mayFeature {
		r.SetFlag("isfeatured", &t.featured)
	}
}

// ownTemplate is the template in id, if the caller may change it.
func ownTemplate(r *cloud.Request) (*Template, error) {
	t := cloud.Arg[*Template](r, "id")
	return t, r.CheckControl(&t.Record)
}

func updateTemplate(r *cloud.Request) (cloud.Body, error) {
	t, err := ownTemplate(r)
	if err != nil {
		return nil, err
	}
	if err := applyType(r, t); err != nil {
		return nil, err
	}
	r.SetText("name", &t.Name)
	r.SetText("displaytext", &t.DisplayText)
	r.SetFlag("bootable", &t.Bootable)
	t.format = cmp.Or(strings.ToUpper(r.Text("format")), t.format)
	applyTraits(r, t)
	if r.Has("ostypeid") {
		for _, vm := range TemplateUsers.Ask(r, t) {
			vm.SetOSType(t.OSType)
		}
	}
	if t.IsISO() {
		return cloud.Wrap("iso", t.partialReply())
	}
	return cloud.Wrap("template", t.partialReply())
}

// rewordedRefusals is the release from which an image in use is refused in other words.
const rewordedRefusals = "4.22.1"

// checkIdle refuses to delete an image that is being downloaded.
func (t *Template) checkIdle() error {
	if _, progress := t.download(); progress.State == "DOWNLOAD_IN_PROGRESS" {
		return cloud.Uncaught("Please specify a template that is not currently being downloaded.")
	}
	return nil
}

func deleteTemplate(r *cloud.Request) (cloud.Body, error) {
	t, err := ownTemplate(r)
	if err != nil {
		return nil, err
	}
	if t.kind == "SYSTEM" && !r.Flag("issystem") {
		return nil, cloud.Invalid("Could not delete template as it is a SYSTEM template and isSystem is set to false.")
	}
	only := cloud.Arg[*cloud.Zone](r, "zoneid")
	users := cloud.Where(TemplateUsers.Ask(r, t), func(vm Instance) bool { return only == nil || vm.Row().Zone == only })
	if forced := r.FlagOr("forced", !r.Knows("4.19")); len(users) > 0 && !forced {
		if r.Knows(rewordedRefusals) {
			return nil, cloud.Invalid("Unable to delete template %s because there are [%d] VM instances using it.", t.Name, len(users))
		}
		return nil, cloud.Invalid("Unable to delete template with id: %d because VM instances: [%s] are using it.",
			t.Number, strings.Join(cloud.Each(users, Instance.InstanceName), ","))
	}
	if err := t.checkIdle(); err != nil {
		return nil, err
	}
	if t.Zones = cloud.Without(t.Zones, only); only == nil || len(t.Zones) == 0 {
		if t.UserData != nil && !r.Knows("4.19") {
			t.UserData.linkedForGood = true
		}
		Templates.Remove(r, t)
	}
	return cloud.Success()
}
