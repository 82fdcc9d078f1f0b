package simulator

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
)

const defaultArch = "x86_64"

type template struct {
	record
	zones                                 []*zone
	format, hypervisor, arch              string
	url, checksum, tag                    string
	osType                                *record
	details                               map[string]string
	crossZones, featured, builtIn         bool
	extractable, scalable, direct         bool
	passwordEnabled, keyEnabled, needsHVM bool
	forKubernetes                         bool
	registered                            time.Time // on the real clock, which downloads follow

	userData       *userData
	userDataPolicy string
}

func templateCommands() []command {
	const traits = ` arch@4.20 details:map displaytext#4096 forcks:bool@4.21.0 isdynamicallyscalable:bool ostypeid:ostype
		passwordenabled:bool requireshvm:bool sshkeyenabled:bool `
	const permissions = " isextractable:bool isfeatured:bool ispublic:bool "
	return []command{
		{name: "registerTemplate", run: registerTemplate, params: ownerParams + traits + permissions + `name! format! hypervisor!
			url!#2048 zoneid:zone zoneids:[]zone bits:int checksum directdownload:bool templatetag`},
		{name: "updateTemplate", params: traits + "id:template! name format cleanupdetails:bool templatetag@4.20.0", run: updateTemplate},
		{name: "updateTemplatePermissions", params: permissions + "id:template! op accounts:list projectids:[]project", run: updateTemplatePermissions},
		{name: "deleteTemplate", class: "template.DeleteTemplateCmd", subject: "id", params: "id:template! zoneid:zone forced:bool@4.9+", run: deleteTemplate},
		{name: "listTemplates", run: listTemplates, params: taggedParams + `templatefilter! id:template ids:[]template@4.9 name zoneid:zone
			hypervisor arch@4.20 isready:bool@4.21.0 showunique:bool@4.13.2 details:list@4.15`},
	}
}

func registerTemplate(r *request) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	t := &template{
		record: r.described(), format: strings.ToUpper(r.text("format")), arch: defaultArch, needsHVM: true,
		hypervisor: oneOf(r.text("hypervisor"), Hypervisor, "KVM", "VMware", "XenServer", "Hyperv", "LXC"),
		url:        r.text("url"), checksum: r.text("checksum"), direct: r.flag("directdownload"),
		details: map[string]string{}, registered: time.Now(),
	}
	t.owner = owner
	if err := cmp.Or(r.placeTemplate(t), checkImageURL(t.url, t.format)); err != nil {
		return nil, err
	}
	if t.hypervisor == "" {
		return nil, invalid("Hypervisor Type: %s is invalid.", r.text("hypervisor"))
	}
	if !r.has("ostypeid") {
		return nil, invalid("Please provide a guest OS type")
	}
	r.applyTraits(t)
	r.applyPermissions(t)
	insert(r.cloud, &r.templates, "template", t)
	return page(r, "template", t.copies(), r.templateReply)
}

func (r *request) placeTemplate(t *template) error {
	ids := slices.Concat(r.list("zoneid"), r.list("zoneids"))
	t.crossZones = slices.Contains(ids, everything)
	switch {
	case r.has("zoneid") && r.has("zoneids"):
		return apiError(codeInvalid, "Both zoneid and zoneids cannot be specified at the same time")
	case len(ids) == 0:
		return apiError(codeInvalid, "Either zoneid or zoneids is required. Both cannot be null.")
	case t.crossZones && len(ids) > 1:
		return apiError(codeInvalid, "Parameter zoneids cannot combine all zones (-1) option with other zones")
	case t.crossZones && !t.owner.admin:
		return invalid("Please specify a valid zone Id. Only admins can create templates in all zones.")
	}
	t.zones = where(r.zones, func(z *zone) bool { return t.crossZones || slices.Contains(ids, z.id) })
	return nil
}

func checkImageURL(address, format string) error {
	suffixes := map[string][]string{
		"VHD": {"vhd"}, "VHDX": {"vhdx"}, "QCOW2": {"qcow2", "img"}, "OVA": {"ova"}, "TAR": {"tar"}, "RAW": {"img", "raw"}, "VMDK": {"vmdk"},
	}[format]
	if suffixes == nil {
		return invalid("Image format: %s is incorrect.", format)
	}
	parsed, err := url.Parse(address)
	if err != nil || oneOf(parsed.Scheme, "http", "https", "nfs") == "" {
		return invalid("Unsupported scheme for url: %s", address)
	}
	for _, suffix := range suffixes {
		for _, compression := range []string{"", ".zip", ".bz2", ".gz", ".xz"} {
			if strings.HasSuffix(strings.ToLower(parsed.Path), suffix+compression) {
				return nil
			}
		}
	}
	return invalid("Please specify a valid URL. URL:%s is an invalid for the format %s", address, strings.ToLower(format))
}

// applyTraits sets what both registering and updating take.
func (r *request) applyTraits(t *template) {
	r.setText("arch", &t.arch)
	r.setText("templatetag", &t.tag)
	r.setFlag("forcks", &t.forKubernetes)
	r.setFlag("isdynamicallyscalable", &t.scalable)
	r.setFlag("passwordenabled", &t.passwordEnabled)
	r.setFlag("requireshvm", &t.needsHVM)
	r.setFlag("sshkeyenabled", &t.keyEnabled)
	t.osType = cmp.Or(arg[*record](r, "ostypeid"), t.osType)
	if r.flag("cleanupdetails") {
		t.details = map[string]string{}
	} else if r.has("details") {
		t.details = r.firstEntry("details")
	}
}

func (r *request) applyPermissions(t *template) {
	r.setFlag("ispublic", &t.public)
	r.setFlag("isextractable", &t.extractable)
	if r.caller.admin {
		r.setFlag("isfeatured", &t.featured)
	}
}

// ownTemplate is the template in id, if the caller may change it.
func (r *request) ownTemplate() (*template, error) {
	t := arg[*template](r, "id")
	return t, r.checkControl(&t.record)
}

func updateTemplate(r *request) (body, error) {
	t, err := r.ownTemplate()
	if err != nil {
		return nil, err
	}
	r.setText("name", &t.name)
	r.setText("displaytext", &t.displayText)
	t.format = cmp.Or(strings.ToUpper(r.text("format")), t.format)
	r.applyTraits(t)
	for _, m := range r.machines {
		if m.template == t && r.has("ostypeid") {
			m.osType = t.osType
		}
	}
	return wrap("template", t.partialReply())
}

func updateTemplatePermissions(r *request) (body, error) {
	t, err := r.ownTemplate()
	if err != nil {
		return nil, err
	}
	grantees := each(args[*project](r, "projectids"), func(p *project) *account { return p.account })
	for _, name := range r.list("accounts") {
		grantee := r.accountNamed(name)
		if grantee == nil {
			return nil, invalid("Unable to grant a launch permission to account %s, account not found.", name)
		}
		grantees = append(grantees, grantee)
	}
	switch oneOf(r.text("op"), "add", "remove", "reset") {
	case "add":
		t.grantees = append(t.grantees, grantees...)
	case "remove":
		t.grantees = where(t.grantees, func(a *account) bool { return !slices.Contains(grantees, a) })
	case "reset":
		t.grantees, t.public, t.featured = nil, false, false
	default:
		if len(grantees) > 0 {
			return nil, invalid("Invalid operation on accounts, the operation must be either 'add' or 'remove' in order to modify launch permissions.")
		}
	}
	r.applyPermissions(t)
	return success()
}

func deleteTemplate(r *request) (body, error) {
	t, err := r.ownTemplate()
	if err != nil {
		return nil, err
	}
	only := arg[*zone](r, "zoneid")
	users := where(r.machines, func(m *machine) bool { return m.template == t && (only == nil || m.zone == only) })
	if forced := r.flagOr("forced", !r.knows("4.19")); len(users) > 0 && !forced {
		return nil, invalid("Unable to delete template with id: %d because VM instances: [%s] are using it.",
			t.number, strings.Join(each(users, (*machine).instanceName), ","))
	}
	if t.zones = without(t.zones, only); only == nil || len(t.zones) == 0 {
		remove(r.cloud, &r.templates, t)
	}
	return success()
}
