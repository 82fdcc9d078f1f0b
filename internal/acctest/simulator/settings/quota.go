package settings

import (
	"math"
	"reflect"
	"strconv"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// SettingQuota turns the quota plugin on. A real server needs a restart for that too.
const SettingQuota = "quota.enable.service"

type tariff struct {
	cloud.Record
	usageType  int
	value      float64
	rule       string
	start, end time.Time
}

var tariffs = cloud.NewTable[*tariff](&cloud.Kind{Name: "tariff", Noun: "quota tariff", KeepsRow: true})

func quotaPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "quotaIsEnabled", Since: "4.7.0", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Wrap("isenabled", map[string]bool{"isenabled": r.SettingOn(SettingQuota)})
			}},
			{Name: "quotaSummary", Since: "4.7.0", Needs: SettingQuota, Params: cloud.PageParams + cloud.AccountParams + "listall:bool", Run: summarize},
			{Name: "quotaTariffList", Since: "4.7.0", Needs: SettingQuota, Params: cloud.PageParams + "name@4.18.0.0 usagetype:int id@4.20", Run: listTariffs},
			{Name: "quotaTariffCreate", Since: "4.18.0.0", Needs: SettingQuota, Admin: true, Run: createTariff,
				Params: "name!#65535 usagetype:int! value:double! description#65535 activationrule#65535 startdate:date enddate:date"},
			{Name: "quotaTariffUpdate", Since: "4.7.0", Needs: SettingQuota, Admin: true, Run: updateTariff,
				Params: "name!@4.18.0.0#65535 value:double description@4.18.0.0#65535 activationrule@4.18.0.0#65535 startdate:date enddate:date@4.18.0.0"},
			{Name: "quotaTariffDelete", Since: "4.18.0.0", Needs: SettingQuota, Admin: true, Params: "id!", Run: deleteTariff},
		},
		Replies:  cloud.Replies{"quotaTariffList": reflect.TypeFor[tariffReply](), "quotaSummary": reflect.TypeFor[summaryReply]()},
		Settings: map[string]string{SettingQuota: "false"},
	}
}

type summaryReply struct {
	AccountID string  `json:"accountid"`
	Account   string  `json:"account"`
	DomainID  string  `json:"domainid"`
	Domain    string  `json:"domain"`
	Quota     float64 `json:"quota"`
	Enabled   bool    `json:"quotaenabled"`
	State     string  `json:"state"`
}

// summarize charges nothing. It filters only on an account with its domain, and gives all but root admins their own.
// From 4.23 it lists others, to a domain admin too, only with listall or a domain, and names a domain by its path.
func summarize(r *cloud.Request) (cloud.Body, error) {
	accounts := cloud.Accounts.Where(r, func(a *cloud.Account) bool {
		if r.Knows("4.23") && !r.Has("account") {
			if r.Caller.AnyAdmin() && (r.Flag("listall") || r.Has("domainid")) {
				return r.ListsDomain(a.Domain)
			}
			return a == r.Caller
		}
		if !r.Caller.Admin {
			return a == r.Caller
		}
		return !r.Has("account") || !r.Has("domainid") || a == r.AccountNamed(cloud.Arg[*cloud.Domain](r, "domainid"), r.Text("account"))
	})
	return cloud.Page(r, "summary", accounts, func(a *cloud.Account) summaryReply {
		reply := summaryReply{AccountID: a.ID, Account: a.Name, DomainID: a.Domain.ID, Domain: a.Domain.Name, Enabled: true, State: "ENABLED"}
		if r.Knows("4.23") {
			reply.Domain = storedPath(a.Domain)
		}
		return reply
	})
}

// storedPath is a domain's path as the database has it: / for ROOT, and /a/b/ below it.
func storedPath(d *cloud.Domain) string {
	if d.Parent == nil {
		return "/"
	}
	return storedPath(d.Parent) + d.Name + "/"
}

type tariffReply struct {
	cloud.IdentityReply
	tariffFields
}

// olderTariffReply is that of the releases before 4.20.
type olderTariffReply struct {
	UUID string `json:"uuid"`
	Name string `json:"name"`
	tariffFields
}

type tariffFields struct {
	Description string  `json:"description,omitempty"`
	UsageType   int     `json:"usageType"`
	UsageName   string  `json:"usageName"`
	UsageUnit   string  `json:"usageUnit"`
	Value       float64 `json:"tariffValue"`
	Currency    string  `json:"currency"`
	Rule        string  `json:"activationRule,omitempty"`
	Effective   string  `json:"effectiveDate"`
	End         string  `json:"endDate,omitempty"`
	Position    int     `json:"position,omitempty"`
}

// describeTariff knows the name and unit of one usage type only.
func describeTariff(c *cloud.Cloud, t *tariff) cloud.Body {
	reply := tariffFields{
		Description: t.DisplayText, UsageType: t.usageType, Value: t.value, Currency: "$",
		Rule: t.rule, Effective: cloud.Stamp(t.start), End: cloud.Stamp(t.end), Position: cloud.Newer(c, "4.20", 1),
	}
	if t.usageType == 1 {
		reply.UsageName, reply.UsageUnit = "RUNNING_VM", "Compute*Month"
	}
	if !c.Knows("4.20") {
		return cloud.Encode(olderTariffReply{t.ID, t.Name, reply})
	}
	return cloud.Encode(tariffReply{t.Identity(), reply})
}

func listTariffs(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*tariff, cloud.Body]{
		Key: "quotatariff", Rows: tariffs.All(r), Reply: cloud.With(r.Cloud, describeTariff),
		Fields: cloud.Fields[*tariff]{"usagetype": func(t *tariff) string { return strconv.Itoa(t.usageType) }},
	}.Answer(r)
}

// store takes a day alone, as an end, to mean its last second. The database keeps five decimals of a value.
func store(r *cloud.Request, t *tariff) (cloud.Body, error) {
	if r.Text("activationrule") != "" && r.Knows("4.22") && !r.SettingOn("js.interpretation.enabled") {
		return nil, cloud.Denied("Quota Tariff Activation Rule cannot be set, as Javascript interpretation is disabled in the configuration.")
	}
	if end, given := cloud.ParseDate(r.Text("enddate"), time.UTC); given {
		if len(r.Text("enddate")) == len(time.DateOnly) {
			end = end.Add(24*time.Hour - time.Second)
		}
		if end.Before(r.Now()) || end.Before(t.start) {
			return nil, cloud.Invalid("The quota tariff's end date [%s] cannot be less than now, or than its start date.", cloud.Stamp(end))
		}
		t.end = end
	}
	if r.Has("value") {
		value, _ := strconv.ParseFloat(r.Text("value"), 64)
		t.value = math.Round(value*1e5) / 1e5
	}
	r.SetText("description", &t.DisplayText)
	r.SetText("activationrule", &t.rule)
	tariffs.Drop(r, func(former *tariff) bool { return former.Name == t.Name })
	return cloud.Wrap("quotatariff", describeTariff(r.Cloud, tariffs.Insert(r, t)))
}

func createTariff(r *cloud.Request) (cloud.Body, error) {
	if tariffs.Named(r, nil, r.Text("name")) != nil {
		return nil, cloud.Invalid("A quota tariff with name [%s] already exist.", r.Text("name"))
	}
	start, given := cloud.ParseDate(r.Text("startdate"), time.UTC)
	if !given {
		start = r.Now()
	} else if start.Before(r.Now()) {
		return nil, cloud.Invalid("The value passed as Quota tariff's start date is in the past: [%s].", cloud.Stamp(start))
	}
	return store(r, &tariff{Record: cloud.Record{Name: r.Text("name")}, usageType: r.Integer("usagetype"), start: start})
}

// updateTariff goes by name, and puts a tariff with another ID in the old one's place.
func updateTariff(r *cloud.Request) (cloud.Body, error) {
	former := tariffs.Named(r, nil, r.Text("name"))
	if former == nil {
		return nil, cloud.Invalid("There is no quota tariffs with name [%s].", r.Text("name"))
	}
	next := *former
	next.ID = ""
	return store(r, &next)
}

func deleteTariff(r *cloud.Request) (cloud.Body, error) {
	t, found := cloud.Lookup[*tariff](r.Cloud, r.Text("id"))
	if !found {
		return nil, cloud.APIError(cloud.CodeInvalid, "Quota tariff with the provided UUID does not exist.")
	}
	tariffs.Remove(r, t)
	return cloud.Success()
}
