package settings

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// trait is what sets a setting apart from a plain global one.
type trait struct {
	shipped, scope, category string
	needsRestart, decimal    bool
	// undeclared is set for a setting that only the database knows, and none of the server's classes.
	undeclared bool
}

// TaggedOfferings is the setting of an account that lets a domain admin give offerings host and storage tags.
const TaggedOfferings = "allow.domain.admins.to.create.tagged.offerings"

// OnFor reports whether a setting is true for an account.
func OnFor(c *cloud.Cloud, name string, a *cloud.Account) bool {
	return place{"Account", &a.Record}.describe(c, name).Value == "true"
}

// traits holds one setting of each scope and category. The simulator acts only on TaggedOfferings and js.interpretation.enabled, and at once.
var traits = map[string]trait{
	"host":                            {shipped: "localhost"},
	"alert.email.sender":              {needsRestart: true, undeclared: true},
	TaggedOfferings:                   {shipped: "false", scope: "Account"},
	"alert.smtp.password":             {category: "Secure", needsRestart: true},
	"router.ram.size":                 {shipped: "512", category: "Hidden", needsRestart: true},
	"router.template.kvm":             {shipped: "SystemVM Template (KVM)", scope: "Zone"},
	"cpu.overprovisioning.factor":     {shipped: "1.0", scope: "Cluster", decimal: true},
	"storage.overprovisioning.factor": {shipped: "2", scope: "StoragePool", decimal: true},
	"secstorage.nfs.version":          {scope: "ImageStore"},
	"allow.public.user.templates":     {shipped: "true", scope: "Account"},
	"password.policy.regex":           {shipped: ".+", scope: "Domain"},
	"js.interpretation.enabled":       {shipped: "false", category: "Hidden", needsRestart: true},
	"ldap.basedn":                     {scope: "Domain"},
}

// scopes holds the scope that each parameter names.
var scopes = map[string]string{
	"zoneid": "Zone", "clusterid": "Cluster", "storageid": "StoragePool", "accountid": "Account", "domainid": "Domain",
	"imagestoreuuid": "ImageStore", "imagestoreid": "ImageStore",
}

// override is a setting's value for one object.
type override struct {
	cloud.Record
	in    *cloud.Record
	value string
}

var overrides = cloud.NewTable[*override](&cloud.Kind{Name: "override", Noun: "setting"})

func configurationPart() cloud.Part {
	const scopeParams = " zoneid:zone clusterid:cluster storageid:pool accountid:account domainid:domain "
	shipped := map[string]string{}
	for name, t := range traits {
		shipped[name] = t.shipped
	}
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "listConfigurations", AnyAdmin: true, Params: cloud.PageParams + scopeParams + "imagestoreuuid:imagestore name category", Run: listSettings},
			{Name: "updateConfiguration", AnyAdmin: true, TakesRemoved: true, Run: updateSetting,
				Params: scopeParams + "imagestoreuuid:imagestore name! value#4096"},
			{Name: "resetConfiguration", Since: "4.16.0", Admin: true, Params: scopeParams + "imagestoreid:imagestore name!", Run: resetSetting},
		},
		Replies:  cloud.Replies{"listConfigurations": reflect.TypeFor[settingReply]()},
		Settings: shipped,
	}
}

// place is the object that a request names, or none.
type place struct {
	scope string
	in    *cloud.Record
}

// placeOf takes a domain admin that names no account or domain to mean its own domain.
func placeOf(r *cloud.Request) (at place, _ error) {
	if r.Caller.DomainAdmin && !r.HasAny("accountid", "domainid") {
		at = place{"Domain", &r.Caller.Domain.Record}
	}
	for param, scope := range scopes {
		if named := cloud.Arg[cloud.Object](r, param); named != nil {
			if at.in != nil {
				return at, cloud.Invalid("cannot handle multiple IDs, provide only one ID corresponding to the scope")
			}
			at = place{scope, named.Row()}
		}
	}
	return at, cmp.Or(r.CheckAccess(), r.CheckDomain(cloud.Arg[*cloud.Domain](r, "domainid")))
}

func (at place) has(name string) bool { return at.in == nil || traits[name].scope == at.scope }

func (at place) overrides(name string) func(*override) bool {
	return func(o *override) bool { return o.in == at.in && o.Name == name }
}

type settingReply struct {
	Name        string `json:"name"`
	Value       string `json:"value,omitempty"`
	Category    string `json:"category"`
	Description string `json:"description"`
	Scope       string `json:"scope,omitempty"`
	Dynamic     bool   `json:"isdynamic"`
	Type        string `json:"type"`
}

// describe shows the value in effect, so an override looks like inheritance. A secure one is shown encrypted.
func (at place) describe(c *cloud.Cloud, name string) settingReply {
	t, value := traits[name], c.Setting(name)
	if o := overrides.First(c, at.overrides(name)); o != nil {
		value = o.value
	}
	kind := "String"
	if t.decimal {
		kind = "Decimal"
	}
	// A scope's value is parsed by its type and printed again.
	if number, err := strconv.ParseFloat(value, 32); t.decimal && at.in != nil && err == nil {
		if value = strconv.FormatFloat(number, 'f', -1, 32); !strings.Contains(value, ".") {
			value += ".0"
		}
	}
	if t.category == "Secure" && value != "" {
		value = uuid.NewString()
	}
	return settingReply{name, value, cmp.Or(t.category, "Advanced"), "The setting " + name, strings.ToLower(at.scope), !t.needsRestart, kind}
}

func listSettings(r *cloud.Request) (cloud.Body, error) {
	at, err := placeOf(r)
	if err != nil {
		return nil, err
	}
	if at.scope == "Domain" && at.in.Removed {
		return nil, cloud.APIError(cloud.CodeInternal, "Provided domain is NULL")
	}
	names := cloud.Where(r.SettingNames(), func(name string) bool {
		return at.has(name) && traits[name].category != "Hidden" && cloud.ContainsFold(name, r.Text("name")) && cloud.ContainsFold(name, r.Text("keyword"))
	})
	return cloud.Page(r, "configuration", names, cloud.With(r.Cloud, at.describe))
}

// change gives a setting a value in the request's scope. Nil resets it.
func change(r *cloud.Request, value *string) (cloud.Body, error) {
	name := r.Text("name")
	at, err := placeOf(r)
	stored := *cmp.Or(value, new(r.ShippedSetting(name)))
	switch err = cmp.Or(err, r.CheckSetting(name, stored)); {
	case err != nil:
		return nil, err
	case at.scope == "Domain" && at.in.Removed:
		return nil, cloud.Denied("Provided domain is NULL")
	case at.in != nil && at.in.Removed:
		return nil, cloud.Invalid("unable to find %s with id %d", at.in.Kind.Noun, at.in.Number)
	case !at.has(name) && traits[name].undeclared:
		return nil, cloud.APIError(cloud.CodeInternal, "")
	case !at.has(name):
		return nil, cloud.Invalid("Invalid scope id provided for the parameter %s", name)
	case at.in == nil:
		err = r.SetSetting(name, stored)
	default:
		if overrides.Drop(r, at.overrides(name)); value != nil {
			overrides.Insert(r, &override{cloud.Record{Name: name}, at.in, stored})
		}
	}
	if err != nil {
		return nil, err
	}
	return cloud.Wrap("configuration", at.describe(r.Cloud, name))
}

func updateSetting(r *cloud.Request) (cloud.Body, error) {
	if !r.Has("value") && slices.Contains(r.SettingNames(), r.Text("name")) {
		return cloud.Wrap("configuration", place{}.describe(r.Cloud, r.Text("name")))
	}
	value := strings.TrimSpace(r.Text("value"))
	if strings.EqualFold(value, "null") {
		value = ""
	}
	return change(r, new(cmp.Or(cloud.OneOf(value, "true", "false"), value)))
}

func resetSetting(r *cloud.Request) (cloud.Body, error) { return change(r, nil) }
