package offering

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
	"terraform-provider-cloudstack/internal/acctest/simulator/settings"
)

// The parameters that confine an offering, which its creation takes as lists and its update as text.
const (
	createScope = " domainid:[]domain zoneid:[]zone@4.13 "
	updateText  = " name displaytext"
)

// scopeFields are comma-joined.
type scopeFields struct {
	DomainID string `json:"domainid,omitempty"`
	Domain   string `json:"domain,omitempty"`
	ZoneID   string `json:"zoneid,omitempty"`
	Zone     string `json:"zone,omitempty"`
}

func joined[T cloud.Object](all []T) (ids, names string) {
	ids = strings.Join(cloud.Each(all, func(o T) string { return o.Row().ID }), ",")
	return ids, strings.Join(cloud.Each(all, func(o T) string { return o.Row().Name }), ",")
}

func scopeOf(row *cloud.Record) (fields scopeFields) {
	fields.DomainID, fields.Domain = joined(row.Domains)
	fields.ZoneID, fields.Zone = joined(cloud.Where(row.Zones, func(z *cloud.Zone) bool { return !z.Removed }))
	return fields
}

// setScope keeps what is omitted or empty, and drops a domain that is listed with its ancestor.
func setScope(r *cloud.Request, row *cloud.Record) error {
	domains, zones := cloud.Args[*cloud.Domain](r, "domainid"), cloud.Args[*cloud.Zone](r, "zoneid")
	public, everywhere := r.Text("domainid") == "public", r.Text("zoneid") == "all"
	if !public && len(domains) != len(r.List("domainid")) || !everywhere && len(zones) != len(r.List("zoneid")) {
		return cloud.Invalid("Please specify a valid domain id and zone id")
	}
	if public || len(domains) > 0 {
		row.Domains = cloud.Where(domains, func(d *cloud.Domain) bool {
			return !slices.ContainsFunc(domains, func(above *cloud.Domain) bool { return above != d && above.Contains(d) })
		})
	}
	if everywhere || len(zones) > 0 {
		row.Zones = zones
	}
	return nil
}

// edit is what the updates of all offerings do.
func edit(r *cloud.Request, row *cloud.Record) error {
	if err := cmp.Or(checkManager(r, row), checkTags(r)); err != nil {
		return err
	}
	if err := setScope(r, row); err != nil {
		return err
	}
	r.SetText("name", &row.Name)
	r.SetText("displaytext", &row.DisplayText)
	return nil
}

func isOpenTo(r *cloud.Request, row *cloud.Record) bool {
	return r.Caller.Admin || len(row.Domains) == 0 ||
		slices.ContainsFunc(row.Domains, func(d *cloud.Domain) bool { return d.Contains(r.Caller.Domain) || r.Caller.Administers(d) })
}

// sizesListed is the test of service and disk offerings, whose lists reach a domain admin's subdomains only with isrecursive.
func sizesListed(r *cloud.Request) (func(*cloud.Record) bool, error) {
	if r.Flag("isrecursive") && !r.Caller.AnyAdmin() {
		return nil, cloud.Invalid("Only ROOT admins and Domain admins can list offerings with isrecursive=true")
	}
	above := func(d *cloud.Domain) bool { return d.Contains(r.Caller.Domain) }
	if d := cloud.Arg[*cloud.Domain](r, "domainid"); d != nil && !r.Caller.Admin && !above(d) {
		return nil, cloud.Denied("The account:%s does not fall in the same domain hierarchy as the offering", r.Caller.Name)
	}
	return func(row *cloud.Record) bool {
		reached := r.Caller.Admin || r.Flag("isrecursive") || len(row.Domains) == 0 || slices.ContainsFunc(row.Domains, above)
		return wantsActive(r) && reached && isOpenTo(r, row)
	}, nil
}

// checkManager refuses a domain admin an offering that is open to others than its own domains.
func checkManager(r *cloud.Request, row *cloud.Record) error {
	foreign := func(d *cloud.Domain) bool { return d.Removed || !r.Caller.Administers(d) }
	if !r.Caller.Admin && (len(row.Domains) == 0 || slices.ContainsFunc(row.Domains, foreign)) {
		return cloud.Invalid("Unable to manage a public offering, or one of another domain, by admin %s because it is domain-admin", r.Caller.Name)
	}
	return nil
}

// checkScopeEdit refuses a domain admin a change of zones, and the opening of an offering to all domains.
func checkScopeEdit(r *cloud.Request, row *cloud.Record) error {
	switch {
	case r.Caller.Admin:
	case r.Text("zoneid") != "" && !slices.Equal(cloud.Args[*cloud.Zone](r, "zoneid"), row.Zones):
		return cloud.Invalid("Unable to update zone(s) for offering: %s by admin: %s as it is domain-admin", row.ID, r.Caller.Name)
	case r.Text("domainid") == "public":
		return cloud.Invalid("Unable to update offering: %s to a public offering by user: %s because it is domain-admin", row.ID, r.Caller.Name)
	}
	return nil
}

// checkTags refuses a domain admin host and storage tags, unless a setting of its account allows them.
func checkTags(r *cloud.Request) error {
	if !r.Caller.Admin && r.Text("tags")+r.Text("hosttags")+r.Text("storagetags") != "" && !settings.OnFor(r.Cloud, settings.TaggedOfferings, r.Caller) {
		return cloud.Invalid("User [%s] is unable to give offerings storage tags or host tags.", r.Caller.Name)
	}
	return nil
}

// checkUniqueName refuses the name that a network or VPC offering was made with, whatever it is called by now.
func checkUniqueName[T cloud.Comparable](r *cloud.Request, table cloud.Table[T], firstName func(T) string) error {
	if table.Any(r, func(o T) bool { return strings.EqualFold(cmp.Or(firstName(o), o.Row().Name), r.Text("name")) }) {
		return cloud.APIError(cloud.CodeInternal, "Entity already exists ")
	}
	return nil
}

// goesWithItsDomain deletes the offerings that were open only to a deleted domain. Those of its subdomains stay, and still name them.
func goesWithItsDomain[T cloud.Comparable](table cloud.Table[T]) cloud.Hook {
	return identity.DeletedDomain.Then(func(c *cloud.Cloud, gone *cloud.Domain) {
		table.Drop(c, func(o T) bool { return slices.Equal(o.Row().Domains, []*cloud.Domain{gone}) })
		for _, o := range table.All(c) {
			o.Row().Domains = cloud.Without(o.Row().Domains, gone)
		}
	})
}

// tidyTags is what the server does to storage tags, and to host tags in an update.
func tidyTags(tags string) string {
	return strings.Join(cloud.Where(cloud.Each(cloud.SplitList(tags), strings.TrimSpace), func(tag string) bool { return tag != "" }), ",")
}

func stateOf(enabled bool) string {
	if enabled {
		return "Enabled"
	}
	return "Disabled"
}

func setState(r *cloud.Request, enabled *bool) {
	*enabled = strings.EqualFold(cmp.Or(r.Text("state"), stateOf(*enabled)), "Enabled")
}
