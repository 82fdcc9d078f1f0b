package simulator

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

// described is a command, a parameter or a reply field as a real 4.21 server describes it.
type described struct {
	Name, Type, Since string
	IsAsync, Required bool
	Length            int
	Params, Response  []described
}

var serverDescription = sync.OnceValues(func() ([]described, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/apache/cloudstack-go/v2").Output()
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "generate", "listApis.json"))
	if err != nil {
		return nil, err
	}
	var file struct{ API []described }
	err = json.Unmarshal(text, &file)
	return file.API, err
})

func named(all []described, name string) described {
	return first(all, func(d described) bool { return d.Name == name })
}

func describe(t *testing.T, command string) described {
	t.Helper()
	all, err := serverDescription()
	if err != nil {
		t.Fatal(err)
	}
	return named(all, command)
}

func TestCommandsMatchTheServersDescription(t *testing.T) {
	typeNames := map[string]string{"string": "", "uuid": "id", "boolean": "bool", "integer": "int", "long": "int", "list": "list", "map": "map", "date": "date"}
	for name, cmd := range catalog() {
		want := describe(t, name)
		if want.Name == "" || want.IsAsync != cmd.async() || want.Since != cmd.since {
			t.Errorf("%s: async %t, since %q; the server has %q, async %t, since %q", name, cmd.async(), cmd.since, want.Name, want.IsAsync, want.Since)
		}
		for _, p := range cmd.declared {
			w := named(want.Params, p.name)
			if p.name == "jobid" {
				w.Type = "string" // Jobs are not objects, so their command checks the ID itself.
			}
			if w.Name == "" || typeNames[w.Type] != p.typ || w.Required != p.required || w.Since != p.since || w.Length != p.length {
				t.Errorf("%s: declared %+v; the server has %+v", name, p, w)
			}
		}
		for _, w := range want.Params {
			if w.Required && !cmd.declared[w.Name].required {
				t.Errorf("%s: the server requires %s", name, w.Name)
			}
		}
		for _, reference := range []string{cmd.subject, cmd.queue} {
			if reference != "" && cmd.declared[reference].kind == "" {
				t.Errorf("%s: its job refers to %s, which is not an ID", name, reference)
			}
		}
	}
}

func TestRepliesMatchTheServersDescription(t *testing.T) {
	for command, reply := range map[string]reflect.Type{
		"getUserKeys": reflect.TypeFor[userKeysReply](), "getVMPassword": reflect.TypeFor[passwordReply](),
		"getVirtualMachineUserData": reflect.TypeFor[machineUserDataReply](), "addIpToNic": reflect.TypeFor[secondaryIPReply](),
		"createSSHKeyPair": reflect.TypeFor[keyPairReply](), "queryAsyncJobResult": reflect.TypeFor[jobReply](),
		"listAccounts": reflect.TypeFor[accountReply](), "listAffinityGroups": reflect.TypeFor[affinityGroupReply](),
		"listCapabilities": reflect.TypeFor[capabilityReply](), "listConfigurations": reflect.TypeFor[settingReply](),
		"listDiskOfferings": reflect.TypeFor[diskOfferingReply](), "listDomains": reflect.TypeFor[domainReply](),
		"listFirewallRules": reflect.TypeFor[firewallReply](), "listHosts": reflect.TypeFor[placeReply](),
		"listLoadBalancerRules": reflect.TypeFor[balancerReply](), "listLoadBalancerRuleInstances": reflect.TypeFor[memberReply](),
		"listNetworkACLLists": reflect.TypeFor[aclReply](), "listNetworkACLs": reflect.TypeFor[aclItemReply](),
		"listNetworkOfferings": reflect.TypeFor[networkOfferingReply](), "listNetworks": reflect.TypeFor[networkReply](),
		"listNics": reflect.TypeFor[nicReply](), "listOsTypes": reflect.TypeFor[osTypeReply](),
		"listPortForwardingRules": reflect.TypeFor[forwardReply](), "listProjects": reflect.TypeFor[projectReply](),
		"listPublicIpAddresses": reflect.TypeFor[addressReply](), "listSecurityGroups": reflect.TypeFor[securityGroupReply](),
		"listServiceOfferings": reflect.TypeFor[offeringReply](), "listSnapshotPolicies": reflect.TypeFor[policyReply](),
		"listSnapshots": reflect.TypeFor[snapshotReply](), "listSslCerts": reflect.TypeFor[certificateReply](),
		"listTags": reflect.TypeFor[tagReply](), "listTemplates": reflect.TypeFor[templateReply](),
		"listUserData": reflect.TypeFor[userDataReply](), "listUsers": reflect.TypeFor[userReply](),
		"listVirtualMachines": reflect.TypeFor[machineReply](), "listVMSchedule": reflect.TypeFor[scheduleReply](),
		"listVMSnapshot": reflect.TypeFor[vmSnapshotReply](), "listVolumes": reflect.TypeFor[volumeReply](),
		"listVPCOfferings": reflect.TypeFor[vpcOfferingReply](), "listVPCs": reflect.TypeFor[vpcReply](),
		"listZones": reflect.TypeFor[zoneReply](),
	} {
		checkFields(t, command, reply, describe(t, command).Response)
	}
}

func checkFields(t *testing.T, path string, reply reflect.Type, want []described) {
	t.Helper()
	scalars := map[reflect.Kind][]string{
		reflect.Bool: {"boolean"}, reflect.Int: {"integer", "long", "int", "short"},
		reflect.String: {"string", "date", "state", "status", "type", "imageformat", "action"},
	}
	for _, field := range reflect.VisibleFields(reply) {
		if field.Anonymous {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		w, typ := named(want, name), field.Type
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if allowed, scalar := scalars[typ.Kind()]; w.Name == "" || scalar && !slices.Contains(allowed, w.Type) {
			t.Errorf("%s.%s is a %s; the server has %q", path, name, typ, w.Type)
		}
		if typ.Kind() == reflect.Slice && typ.Elem().Kind() == reflect.Struct && len(w.Response) > 0 {
			checkFields(t, path+"."+name, typ.Elem(), w.Response)
		}
	}
}
