package image

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const slowDownload = time.Second

// templateCopy is a template in one zone.
type templateCopy struct {
	*Template
	in *cloud.Zone
}

func (t *Template) copies() []templateCopy {
	return cloud.Each(t.Zones, func(z *cloud.Zone) templateCopy { return templateCopy{t, z} })
}

type downloadReply struct {
	Datastore string `json:"datastore"`
	State     string `json:"downloadState"`
	Percent   string `json:"downloadPercent"`
}

// download tells how far the image has come. Nothing is fetched: a URL that contains "missing"
// fails, one that contains "slow" takes a second, and any other is ready at once.
func (t *Template) download() (status string, progress downloadReply) {
	const store = "secondary"
	percent := int(100 * time.Since(t.registered).Seconds() / slowDownload.Seconds())
	switch {
	case t.making:
		return "Creating", downloadReply{store, "NOT_DOWNLOADED", "0"}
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
	if t.IsISO() {
		return "Successfully Installed", downloadReply{store, "DOWNLOADED", "100"}
	}
	return "Download Complete", downloadReply{store, "DOWNLOADED", "100"}
}

func (t *Template) Ready() bool {
	_, progress := t.download()
	return progress.complete()
}

func (d downloadReply) complete() bool { return d.State == "DOWNLOADED" || d.State == "BYPASSED" }

func (t *Template) typeName() string {
	if t.builtIn {
		return "BUILTIN"
	}
	return cmp.Or(t.kind, "USER")
}

// partialTemplateReply is all that updating or linking returns.
type partialTemplateReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	DisplayText    string            `json:"displaytext"`
	Public         bool              `json:"ispublic"`
	Created        string            `json:"created"`
	Ready          bool              `json:"isready"`
	Featured       bool              `json:"isfeatured"`
	CrossZones     bool              `json:"crossZones"`
	Format         string            `json:"format,omitempty"`
	TemplateType   string            `json:"templatetype,omitempty"`
	Bootable       *bool             `json:"bootable,omitempty"`
	OSTypeID       string            `json:"ostypeid"`
	OSTypeName     string            `json:"ostypename"`
	Hypervisor     string            `json:"hypervisor"`
	Scalable       bool              `json:"isdynamicallyscalable"`
	Details        map[string]string `json:"details"`
	UserDataID     string            `json:"userdataid,omitempty"`
	UserDataName   string            `json:"userdataname,omitempty"`
	UserDataParams string            `json:"userdataparams,omitempty"`
	UserDataPolicy string            `json:"userdatapolicy,omitempty"`
	Tags           []cloud.TagReply  `json:"tags"`
}

func (t *Template) partialReply() partialTemplateReply {
	reply := partialTemplateReply{
		IdentityReply: t.Identity(), OwnerFields: t.Owner.Fields(), DisplayText: t.DisplayText, Public: t.Public,
		Created: cloud.Stamp(t.Created), Format: t.format, OSTypeID: t.OSType.ID, OSTypeName: t.OSType.Name,
		Hypervisor: t.Hypervisor, Scalable: t.Scalable, Details: t.Details, Tags: t.TagReplies(),
	}
	if t.IsISO() {
		reply.Bootable = &t.Bootable
	} else {
		reply.TemplateType = t.typeName()
	}
	if u := t.UserData; u != nil {
		reply.UserDataID, reply.UserDataName, reply.UserDataParams, reply.UserDataPolicy = u.ID, u.Name, u.params, t.UserDataPolicy
	}
	return reply
}

type templateReply struct {
	partialTemplateReply
	cloud.ZoneFields
	Status          string          `json:"status,omitempty"`
	Size            int             `json:"size,omitempty"`
	TemplateTag     string          `json:"templatetag,omitempty"`
	SourceID        string          `json:"sourcetemplateid,omitempty"`
	Checksum        string          `json:"checksum,omitempty"`
	URL             string          `json:"url,omitempty"`
	Arch            string          `json:"arch,omitempty"`
	Extractable     bool            `json:"isextractable"`
	PasswordEnabled bool            `json:"passwordenabled"`
	SSHKeyEnabled   *bool           `json:"sshkeyenabled,omitempty"`
	RequiresHVM     *bool           `json:"requireshvm,omitempty"`
	DirectDownload  bool            `json:"directdownload"`
	DeployAsIs      *bool           `json:"deployasis,omitempty"`
	ForCKS          *bool           `json:"forcks,omitempty"`
	DownloadDetails []downloadReply `json:"downloaddetails,omitempty"`
}

// download fails in all zones but the first for a URL that contains "partial".
func (t templateCopy) download() (status string, progress downloadReply) {
	if status, progress = t.Template.download(); strings.Contains(t.url, "partial") && t.in != t.Zones[0] {
		return "Connection timed out", downloadReply{progress.Datastore, "DOWNLOAD_ERROR", "0"}
	}
	return status, progress
}

func describeTemplate(r *cloud.Request, t templateCopy) templateReply {
	c := r.Cloud
	status, progress := t.download()
	reply := templateReply{
		partialTemplateReply: t.partialReply(), ZoneFields: t.in.Fields(), Status: status,
		TemplateTag: t.tag, Checksum: t.checksum[strings.Index(t.checksum, "}")+1:], URL: t.url, SourceID: cloud.IDOf(t.source),
		Arch: cloud.Newer(c, "4.20", t.Arch), Extractable: t.extractable, PasswordEnabled: t.PasswordEnabled, SSHKeyEnabled: &t.keyEnabled,
		RequiresHVM: &t.needsHVM, DirectDownload: t.direct, DeployAsIs: &t.DeployAsIs, ForCKS: cloud.Newer(c, "4.21", &t.forKubernetes),
		DownloadDetails: []downloadReply{progress},
	}
	reply.Ready, reply.Featured, reply.CrossZones = progress.complete(), t.featured, t.crossZones
	if t.IsISO() {
		reply.Format = cloud.Newer(c, "4.19", reply.Format)
		reply.SSHKeyEnabled, reply.RequiresHVM, reply.DeployAsIs, reply.ForCKS = nil, nil, nil, nil
		// An ISO's details cover the stores of all its zones.
		reply.DownloadDetails = cloud.Newer(c, "4.19", cloud.Each(t.copies(), func(each templateCopy) downloadReply {
			_, progress := each.download()
			return progress
		}))
		// A project's members do not count as its owners.
		if t.Owner != r.Caller && !r.Caller.AnyAdmin() {
			reply.Status, reply.URL, reply.DownloadDetails = "", "", nil
		}
	}
	if reply.Ready {
		reply.Size = TemplateSizeGiB * cloud.Gibibyte
	}
	return reply
}

// templateFilter returns the meaning of templatefilter, which an id overrides.
func templateFilter(r *cloud.Request, name string) (func(*Template) bool, error) {
	inScope, err := r.Scope(cloud.ByOwner)
	if err != nil {
		return nil, err
	}
	own := func(t *Template) bool { return !t.builtIn && inScope(&t.Record) }
	granted := func(t *Template) bool {
		return slices.ContainsFunc(t.Grantees, func(a *cloud.Account) bool { return inScope(&cloud.Record{Owner: a}) })
	}
	filter := map[string]func(*Template) bool{
		"featured":         func(t *Template) bool { return t.Public && t.featured && t.Ready() },
		"community":        func(t *Template) bool { return t.Public && !t.featured && t.Ready() },
		"self":             own,
		"selfexecutable":   func(t *Template) bool { return own(t) && t.Ready() },
		"shared":           granted,
		"sharedexecutable": func(t *Template) bool { return granted(t) && t.Ready() },
		"executable":       func(t *Template) bool { return t.Public || own(t) },
		"all":              func(t *Template) bool { return t.Owner.Project == nil || own(t) },
	}[name]
	byID := cloud.Arg[*Template](r, "id")
	switch {
	case filter == nil:
		return nil, cloud.Invalid("No enum constant com.cloud.template.VirtualMachineTemplate.TemplateFilter.%s", name)
	case name == "all" && !r.Caller.AnyAdmin():
		return nil, cloud.Invalid("Filter all can be specified by admin only")
	case byID != nil && !r.Caller.MayUse(&byID.Record):
		return nil, r.Caller.ErrDenied(&byID.Record)
	case byID != nil:
		return func(*Template) bool { return true }, nil
	}
	return filter, nil
}

func listTemplates(r *cloud.Request) (cloud.Body, error) {
	return listImages(r, "template", r.Text("templatefilter"))
}

// listImages lists templates or ISOs, as the key says.
func listImages(r *cloud.Request, key, filterName string) (cloud.Body, error) {
	admits, err := templateFilter(r, filterName)
	if err != nil {
		return nil, err
	}
	ofKind := func(t *Template) bool { return t.IsISO() == (key == "iso") }
	filter := func(t *Template) bool { return ofKind(t) && admits(t) }
	switch t := cloud.Arg[*Template](r, "id"); {
	case t == nil || ofKind(t):
	case t.IsISO():
		return nil, cloud.Invalid("Incorrect format ISO of the template id %d", t.Number)
	default:
		return nil, cloud.Invalid("Template Id %d is not an ISO", t.Number)
	}
	templates, err := cloud.Listing[*Template, templateReply]{Rows: Templates.All(r), Keep: filter, Fields: cloud.Fields[*Template]{
		"hypervisor": func(t *Template) string { return t.Hypervisor },
		"arch":       func(t *Template) string { return t.Arch },
		"isready":    func(t *Template) string { return strconv.FormatBool(t.Ready()) },
	}}.Matches(r)
	if err != nil {
		return nil, err
	}
	only := cloud.Arg[*cloud.Zone](r, "zoneid")
	var rows []templateCopy
	for _, t := range templates {
		copies := cloud.Where(t.copies(), func(c templateCopy) bool { return only == nil || c.in == only })
		if r.Flag("showunique") {
			copies = copies[:min(1, len(copies))]
		}
		rows = append(rows, copies...)
	}
	return cloud.Page(r, key, rows, func(t templateCopy) templateReply {
		reply := describeTemplate(r, t)
		if r.Flag("showunique") {
			reply.Tags = cloud.UniqueRowTags(reply.Tags)
		}
		return reply
	})
}
