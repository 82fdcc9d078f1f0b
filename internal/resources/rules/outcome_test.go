package rules_test

import (
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestIgnoredRuleChangesAreErrors(t *testing.T) {
	const kind = "network_acl_ruleset"
	e := simulated(t)
	w := e.Workspace().Configure(e.declare(kind, numbered(1, "22"), numbered(2, "25")))
	w.Apply()
	obeyEdit, obeyDelete := e.Ignore(editACL), e.Ignore("deleteNetworkACL")
	w.Configure(e.declare(kind, numbered(1, "2222"))).Fails("apply", "The server ignored `rule` ... [number 1: tcp 2222 from 10.0.0.0/8] [number 2: tcp 25 from")
	e.records(w, kind)
	e.Says(w.Run("plan", "-refresh=false"), `"22" -> null`, `"25" -> null`)
	w.Fails("destroy", "still holds these rules")
	e.records(w, kind)
	obeyEdit()
	obeyDelete()
	w.Apply()
	e.holds(kind, "1 Allow tcp 2222 10.0.0.0/8")
}

// The position of a block in a set is not its position in the source.
func TestAnErrorInASetQuotesNoOtherBlock(t *testing.T) {
	e := simulated(t)
	output := e.Workspace().Configure(e.declare("firewall", rule(`protocol = "udp"; cidr_list = ["10.0.0.0/8"]; ports = ["53"]`),
		rule(`protocol = "icmp"; cidr_list = ["10.0.0.0/8"]; icmp_type = 300`), tcp("10.0.0.0/8", "22"))).
		Fails("validate", "Attribute rule.icmp_type value must be between")
	acctest.Equal(e.Cloud, "quotes a sound block", strings.Contains(output, `"53"`) || strings.Contains(output, `"22"`), false)
}

// Its name makes it run on OpenTofu too.
func TestAPlanSaysEachWarningOnceLifeCycle(t *testing.T) {
	e := simulated(t)
	const anywhere = `cidr_list = ["0.0.0.0/0"];`
	output := e.Workspace().Configure(e.declare("firewall", rule(anywhere+`protocol = "icmp"; ports = ["7"]`)) +
		e.declare("network_acl_rule", rule(anywhere+`protocol = "all"; icmp_type = 8`)) + `
resource "cloudstack_snapshot_policy" "it" {
  volume_id     = "00000000-0000-0000-0000-000000000000"
  interval_type = "DAILY"
  max_snaps     = 1
  schedule      = "0:30"
  timezone      = "UTC"
}`).Run("plan")
	e.Says(output, `The protocol "icmp" has no ports`, `mean nothing to protocol "all"`, "gives 30 as the hour")
	acctest.Equal(e.Cloud, "repeats in "+output, strings.Count(output, "similar warning"), 0)
}
