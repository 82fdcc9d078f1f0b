package simulator

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const slowDownload = time.Second

// templateCopy is a template in one zone.
type templateCopy struct {
	*template
	in *zone
}

func (t *template) copies() []templateCopy {
	return each(t.zones, func(z *zone) templateCopy { return templateCopy{t, z} })
}

type downloadReply struct {
	Datastore string `json:"datastore"`
	State     string `json:"downloadState"`
	Percent   string `json:"downloadPercent"`
}

// download tells how far the image has come. Nothing is fetched: a URL that contains "missing"
// fails, one that contains "slow" takes a second, and any other is ready at once.
func (t *template) download() (status string, progress downloadReply) {
	const store = "secondary"
	percent := int(100 * time.Since(t.registered).Seconds() / slowDownload.Seconds())
	switch {
	case t.direct:
		return "Bypassed Secondary Storage", downloadReply{store, "BYPASSED", "100"}
	case strings.Contains(t.url, "slow") && percent < 10:
		return "", downloadReply{store, "NOT_DOWNLOADED", "0"}
	case strings.Contains(t.url, "slow") && percent < 90:
		return strconv.Itoa(percent) + "% Downloaded", downloadReply{store, "DOWNLOAD_IN_PROGRESS", strconv.Itoa(percent)}
	case strings.Contains(t.url, "slow") && percent < 100:
		return "Installing Template", downloadReply{store, "DOWNLOAD_IN_PROGRESS", "100"}
	case strings.Contains(t.url, "missing"):
		return " HTTP Server returned 404 (expected 200 OK) ", downloadReply{store, "DOWNLOAD_ERROR", "0"}
	}
	return "Download Complete", downloadReply{store, "DOWNLOADED", "100"}
}

func (t *template) ready() bool {
	_, progress := t.download()
	return progress.State == "DOWNLOADED" || progress.State == "BYPASSED"
}

func (t *template) typeName() string {
	if t.builtIn {
		return "BUILTIN"
	}
	return "USER"
}

// partialTemplateReply is all that updating or linking returns.
type partialTemplateReply struct {
	identityReply
	ownerFields
	DisplayText    string            `json:"displaytext"`
	Public         bool              `json:"ispublic"`
	Created        string            `json:"created"`
	Ready          bool              `json:"isready"`
	Featured       bool              `json:"isfeatured"`
	CrossZones     bool              `json:"crossZones"`
	Format         string            `json:"format"`
	OSTypeID       string            `json:"ostypeid"`
	OSTypeName     string            `json:"ostypename"`
	Hypervisor     string            `json:"hypervisor"`
	Scalable       bool              `json:"isdynamicallyscalable"`
	Details        map[string]string `json:"details"`
	UserDataID     string            `json:"userdataid,omitempty"`
	UserDataName   string            `json:"userdataname,omitempty"`
	UserDataParams string            `json:"userdataparams,omitempty"`
	UserDataPolicy string            `json:"userdatapolicy,omitempty"`
	Tags           []tagReply        `json:"tags"`
}

func (t *template) partialReply() partialTemplateReply {
	reply := partialTemplateReply{
		identityReply: t.identity(), ownerFields: t.owner.fields(), DisplayText: t.displayText, Public: t.public,
		Created: stamp(t.created), Format: t.format, OSTypeID: t.osType.id, OSTypeName: t.osType.name,
		Hypervisor: t.hypervisor, Scalable: t.scalable, Details: t.details, Tags: t.tagReplies(),
	}
	if u := t.userData; u != nil {
		reply.UserDataID, reply.UserDataName, reply.UserDataParams, reply.UserDataPolicy = u.id, u.name, u.params, t.userDataPolicy
	}
	return reply
}

type templateReply struct {
	partialTemplateReply
	zoneFields
	Status          string          `json:"status,omitempty"`
	Size            int             `json:"size,omitempty"`
	TemplateType    string          `json:"templatetype"`
	TemplateTag     string          `json:"templatetag,omitempty"`
	Checksum        string          `json:"checksum,omitempty"`
	URL             string          `json:"url,omitempty"`
	Arch            string          `json:"arch,omitempty"`
	Extractable     bool            `json:"isextractable"`
	PasswordEnabled bool            `json:"passwordenabled"`
	SSHKeyEnabled   bool            `json:"sshkeyenabled"`
	RequiresHVM     bool            `json:"requireshvm"`
	DirectDownload  bool            `json:"directdownload"`
	DeployAsIs      bool            `json:"deployasis"`
	ForCKS          *bool           `json:"forcks,omitempty"`
	DownloadDetails []downloadReply `json:"downloaddetails"`
}

func (c *cloud) templateReply(t templateCopy) templateReply {
	status, progress := t.download()
	reply := templateReply{
		partialTemplateReply: t.partialReply(), zoneFields: t.in.fields(), Status: status,
		TemplateType: t.typeName(), TemplateTag: t.tag, Checksum: t.checksum[strings.Index(t.checksum, "}")+1:], URL: t.url,
		Arch: newer(c, "4.20", t.arch), Extractable: t.extractable, PasswordEnabled: t.passwordEnabled, SSHKeyEnabled: t.keyEnabled,
		RequiresHVM: t.needsHVM, DirectDownload: t.direct, ForCKS: newer(c, "4.21", &t.forKubernetes),
		DownloadDetails: []downloadReply{progress},
	}
	reply.Ready, reply.Featured, reply.CrossZones = t.ready(), t.featured, t.crossZones
	if reply.Ready {
		reply.Size = TemplateSizeGiB * gibibyte
	}
	return reply
}

// templateFilter returns the meaning of templatefilter, which an id overrides.
func (r *request) templateFilter() (func(*template) bool, error) {
	inScope, err := r.scope(byOwner)
	if err != nil {
		return nil, err
	}
	own := func(t *template) bool { return !t.builtIn && inScope(&t.record) }
	granted := func(t *template) bool {
		return slices.ContainsFunc(t.grantees, func(a *account) bool { return inScope(&record{owner: a}) })
	}
	name := r.text("templatefilter")
	filter := map[string]func(*template) bool{
		"featured":         func(t *template) bool { return t.public && t.featured && t.ready() },
		"community":        func(t *template) bool { return t.public && !t.featured && t.ready() },
		"self":             own,
		"selfexecutable":   func(t *template) bool { return own(t) && t.ready() },
		"shared":           granted,
		"sharedexecutable": func(t *template) bool { return granted(t) && t.ready() },
		"executable":       func(t *template) bool { return t.public || own(t) },
		"all":              func(t *template) bool { return t.owner.project == nil || own(t) },
	}[name]
	byID := arg[*template](r, "id")
	switch {
	case filter == nil:
		return nil, invalid("No enum constant com.cloud.template.VirtualMachineTemplate.TemplateFilter.%s", name)
	case name == "all" && !r.caller.admin:
		return nil, invalid("Filter all can be specified by admin only")
	case byID != nil && !r.caller.mayUse(&byID.record):
		return nil, r.caller.errDenied(&byID.record)
	case byID != nil:
		return func(*template) bool { return true }, nil
	}
	return filter, nil
}

func listTemplates(r *request) (body, error) {
	filter, err := r.templateFilter()
	if err != nil {
		return nil, err
	}
	templates, err := listing[*template, templateReply]{rows: r.templates, keep: filter, fields: fields[*template]{
		"hypervisor": func(t *template) string { return t.hypervisor },
		"arch":       func(t *template) string { return t.arch },
		"isready":    func(t *template) string { return strconv.FormatBool(t.ready()) },
	}}.matches(r)
	if err != nil {
		return nil, err
	}
	only := arg[*zone](r, "zoneid")
	var rows []templateCopy
	for _, t := range templates {
		copies := where(t.copies(), func(c templateCopy) bool { return only == nil || c.in == only })
		if r.flag("showunique") {
			copies = copies[:min(1, len(copies))]
		}
		rows = append(rows, copies...)
	}
	return page(r, "template", rows, r.templateReply)
}
