package main

import "strings"

const legacyPackage = "github.com/terraform-providers/terraform-provider-cloudstack/cloudstack"

// leftoversOf names, for a test that cannot pass alone, the earlier test whose leftovers it uses.
var leftoversOf = map[string]string{
	// It acquires an address for the account's one network, which a deploy without a network made.
	"TestAccIPAddressDataSource_basic": "TestAccInstanceDataSource_basic",
	// Its precheck uses the client that an earlier test configured.
	"TestAccCloudStackCniConfiguration_basic": anyTest,
}

// anyTest is a short one that runs early.
const anyTest = "TestAccPodDataSource_basic"

// quotaTests have such a precheck too, which then skips them.
var quotaTests = strings.Fields(`DataSource_basic DataSource_withFilters EnabledDataSource_basic TariffDataSource_basic TariffDataSource_withFilters
	Tariff_basic Tariff_update Tariff_import Tariff_validation Tariff_activationRules Tariff_complexActivationRules`)

func init() {
	skipped := exception{reason: "it skips itself, since cloudstack-go cannot decode the answer to quotaIsEnabled", output: "Quota feature not supported"}
	for _, name := range quotaTests {
		test := "TestAccCloudStackQuota" + name
		leftoversOf[test], exceptions[check{legacy, test}], exceptions[check{ours, test}] = anyTest, skipped, skipped
	}
}

// pattern selects a test, and the one that must run before it.
func pattern(test string) string {
	if earlier, ok := leftoversOf[test]; ok {
		return "^(" + earlier + "|" + test + ")$"
	}
	return "^" + test + "$"
}

// check is one test, run in one way.
type check struct {
	way  way
	test string
}

// exception is a failure that is known and accepted.
type exception struct {
	reason string
	output string // a part of the test's output, so that no other failure passes for this one
}

var hashInUserData = exception{
	reason: "it expects a SHA-1 in user_data, where this provider keeps the text; the hash is in user_data_hash",
	output: "Attribute 'user_data' expected",
}

var skipsItself = exception{
	reason: "it always skips itself, for a fault in cloudstack-go",
	output: "Skipping due to bug in cloudstack-go",
}

var readsPrivateDiskOffering = exception{
	reason: "from 4.21 the server reports an offering's private disk offering, which 0.6.0 takes for an edit",
	output: "- disk_offering_id",
}

var exceptions = map[check]exception{
	{legacy, "TestAccServiceOfferingConstrained"}:   readsPrivateDiskOffering,
	{legacy, "TestAccServiceOfferingFixed"}:         readsPrivateDiskOffering,
	{legacy, "TestAccServiceOfferingUnconstrained"}: readsPrivateDiskOffering,

	{legacy, "TestAccCloudStackAutoscaleVMProfile_basic"}:  skipsItself,
	{legacy, "TestAccCloudStackAutoscaleVMProfile_update"}: skipsItself,
	{ours, "TestAccCloudStackAutoscaleVMProfile_basic"}:    skipsItself,
	{ours, "TestAccCloudStackAutoscaleVMProfile_update"}:   skipsItself,

	{legacy, "TestAccCloudStackCniConfiguration_basic"}: {
		reason: "0.6.0 reads back the account and domain_id that it does not configure, and so replaces it in every plan",
		output: "cloudstack_cni_configuration.foo must be replaced",
	},
	{ours, "TestAccCloudStackInstance_basic"}:  hashInUserData,
	{ours, "TestAccCloudStackInstance_update"}: hashInUserData,
	{ours, "TestAccCloudstackDomainDataSource_invalidName"}: {
		reason: "it expects 0.6.0's words for a domain that is not found",
		output: "no domain matches",
	},
	{ours, "TestAccCloudStackHost_fail"}: {
		reason: "it expects a timeout for a missing password, which this provider reports at once",
		output: "Username and Password need to be provided",
	},
	{ours, "TestAccCloudStackProject_updateAccountid"}: {
		reason: "it gives a project to the system account, which works only because the server ignores 0.6.0's accountid without a userid",
		output: "Unable to find account by id",
	},
	{ours, "TestAccVPCDataSource_basic"}: {
		reason: "it expects the endless diff that 0.6.0 shows for a vpc_offering written in another letter case",
		output: "Expected a non-empty plan",
	},
}
