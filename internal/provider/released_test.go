package provider_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const releasedDir = "testdata/released-1.0.0"

var recordWith = flag.String("record", "", "a released `binary` that writes "+releasedDir+" anew")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stored(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(releasedDir, name))
	must(t, err)
	return string(content)
}

// privateKeys decodes a resource's private state. SDKv2 keeps plain JSON there, which has no keys.
func privateKeys(private []byte) map[string]string {
	keys := map[string]string{}
	for key, value := range acctest.Members(private) {
		var content []byte
		if json.Unmarshal(value, &content) == nil && json.Valid(content) {
			keys[key] = string(content)
		}
	}
	return keys
}

var (
	privateField = regexp.MustCompile(`"private": "([^"]*)"`)
	anyUUID      = regexp.MustCompile(uuidPattern)
)

// recordedCloud has the settings that the stored state was made with.
var recordedCloud = simulator.Options{Settings: simulator.On(simulator.Leases, simulator.DynamicScaling)}

// released returns a workspace with the stored state, and a new simulator that holds its objects.
func released(t *testing.T) (*acctest.Cloud, *acctest.Workspace) {
	t.Helper()
	acctest.SimulatorOnly(t, "the stored state holds what the simulator answered")
	cloud := acctest.New(t, recordedCloud)
	var calls []recordedCall
	must(t, json.Unmarshal([]byte(stored(t, "calls.json")), &calls))
	now, encoding := replay(t, cloud, calls), base64.StdEncoding

	state := privateField.ReplaceAllStringFunc(now.swap(stored(t, "state.json")), func(field string) string {
		private, err := encoding.DecodeString(privateField.FindStringSubmatch(field)[1])
		must(t, err)
		text := string(private)
		for _, value := range privateKeys(private) {
			text = strings.ReplaceAll(text, strconv.Quote(encoding.EncodeToString([]byte(value))), strconv.Quote(encoding.EncodeToString([]byte(now.swap(value)))))
		}
		return `"private": "` + encoding.EncodeToString([]byte(text)) + `"`
	})
	w := cloud.Workspace().Configure(stored(t, "stack.tf"))
	w.Write(acctest.StateFile, strings.ReplaceAll(state, "registry.terraform.io", acctest.Registry()))
	return cloud, w
}

// flatten adds each value that is not null by its path.
func flatten(value json.RawMessage, path string, into map[string]string) {
	members := acctest.Members(value)
	if members == nil && len(value) > 0 && string(value) != "null" {
		into[path] = string(value)
	}
	for key, member := range members {
		flatten(member, path+"."+key, into)
	}
}

// contents returns all that state holds of the managed resources, by path.
func contents(w *acctest.Workspace) map[string]string {
	all := map[string]string{}
	for address, objects := range w.State() {
		for i, object := range objects {
			at := address + "." + strconv.Itoa(i)
			for name, value := range object.Attributes {
				// Even an attribute that was never set must keep its name.
				all[at+" has "+name] = "true"
				flatten(value, at+"."+name, all)
			}
			for key, value := range privateKeys(object.Private) {
				flatten(json.RawMessage(value), at+" private "+key, all)
			}
			if !acctest.OpenTofu() {
				flatten(object.Identity, at+" identity", all)
			}
		}
	}
	return all
}

func TestReleasedStatePlansEmpty(t *testing.T) {
	if *recordWith != "" {
		record(t, *recordWith)
		return
	}
	cloud, w := released(t)
	before := contents(w)
	// The stack has default tags, which 1.0.0 left off these types. Nothing else may change.
	gainTags := []string{
		"cloudstack_egress_firewall.out", "cloudstack_firewall.in", "cloudstack_firewall.managed", "cloudstack_network_acl_rule.old",
		"cloudstack_network_acl_ruleset.new", "cloudstack_port_forward.ssh", "cloudstack_project.legacy", "cloudstack_security_group_rule.ssh",
	}
	acctest.Equal(cloud, "the plan without a refresh", changesBeyondTags(t, w, gainTags, "-refresh=false"), nil)
	acctest.Equal(cloud, "the plan", changesBeyondTags(t, w, gainTags), nil)

	// The provider drops what it does not know when it saves, so a renamed attribute or field shows here.
	w.Apply("-refresh-only")
	after := contents(w)
	// The instance's own mark of an import moves to the key that all types share.
	const imported = "cloudstack_instance.imported.0 private "
	after[imported+"instance.imported"] = after[imported+"imported"]
	maps.DeleteFunc(after, func(path, _ string) bool { return before[path] == "" })
	acctest.Equal(cloud, "the state after a refresh", after, before)
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)

	paths := strings.Join(slices.Collect(maps.Keys(before)), "\n") + "\n"
	for _, field := range []string{
		"imported", "holder", "instance.imported", "instance.owed_start", "instance.held_user_data.length", "instance.held_user_data.hash",
		"instance.held_user_data.copy_of", "instance.declared_user_data", "instance.ip6_addresses.0", "instance.default_network", "instance.root_size",
		"instance.lease_expiry", "instance.address_allocated", "instance.disks.ID.existing", "instance.disks.ID.name", "instance.disks.ID.device_id",
		"instance.disks.ID.size",
	} {
		acctest.Equal(cloud, "the stored private state has "+field, strings.Contains(anyUUID.ReplaceAllString(paths, "ID"), " private "+field+"\n"), true)
	}
	w.Applies(fmt.Sprintf("0 added, %d changed, 0 destroyed", len(gainTags)))
	w.PlansEmpty()
}

// changesBeyondTags names what a plan changes, other than the tags of the resources that are given.
func changesBeyondTags(t *testing.T, w *acctest.Workspace, tagged []string, flags ...string) (changes []string) {
	w.Run("plan", append(flags, "-out=plan")...)
	shown, err := w.Command("show", "-json", "plan").Output()
	must(t, err)
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ Before, After map[string]json.RawMessage }
		} `json:"resource_changes"`
	}
	must(t, json.Unmarshal(shown, &plan))
	for _, planned := range plan.Changes {
		before, after := planned.Change.Before, planned.Change.After
		if slices.Contains(tagged, planned.Address) {
			before["tags"], before["tags_all"] = after["tags"], after["tags_all"]
		}
		if !maps.EqualFunc(before, after, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			changes = append(changes, planned.Address)
		}
	}
	return changes
}

// The Framework carries along a key that nobody reads, so only a plan that depends on it shows that it is still read.
func TestReleasedPrivateStateIsStillRead(t *testing.T) {
	cloud, w := released(t)
	address := w.Object("cloudstack_ipaddress.managed")
	cloud.Do("disassociateIpAddress", "id", address.Text("id"))
	cloud.Do("associateIpAddress", "networkid", w.Object("cloudstack_network.imported").Text("id"), "ipaddress", address.Text("ip_address"))
	plan := w.Run("plan", "-var=declare_unreported=true")
	for _, change := range []string{
		"cloudstack_network.imported will be updated in-place", "cloudstack_instance.imported will be updated in-place",
		"cloudstack_firewall.managed will be created",
	} {
		if !strings.Contains(plan, change) {
			t.Errorf("the plan lacks %q:\n%s", change, plan)
		}
	}
}
