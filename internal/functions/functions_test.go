package functions_test

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// example is an expression, and its result as JSON or a part of its error.
type example struct{ expression, want string }

// outputs declares each expression, with the provider's functions written as @name.
func outputs(examples []example) string {
	var config strings.Builder
	for i, e := range examples {
		fmt.Fprintf(&config, "output \"o%d\" {\n value = jsonencode(%s)\n}\n", i, strings.ReplaceAll(e.expression, "@", "provider::cloudstack::"))
	}
	return config.String()
}

func hash(content string) string {
	return fmt.Sprintf(`"%x"`, sha1.Sum([]byte(content)))
}

const (
	web = `{ rule_number = 100, protocol = "tcp", cidr_list = ["0.0.0.0/0"], ports = [443, "80"] }`
	dns = `{ rule_number = 200, protocol = "udp", cidr_list = ["10.0.0.0/8"], port = 53, description = null }`
)

func numbers(rules string) string {
	return `[for r in @acl_rules(` + rules + `) : "${r.rule_number}:${r.port}"]`
}

func TestFunctionsLifeCycle(t *testing.T) {
	examples := []example{
		{`@user_data_hash("#!/bin/sh")`, hash("#!/bin/sh")},
		{`@user_data_hash(base64encode("#!/bin/sh"))`, hash("#!/bin/sh")},
		{`@user_data_encode("#!/bin/sh")`, `"IyEvYmluL3No"`},
		{`@user_data_encode("IyEvYmluL3No")`, `"IyEvYmluL3No"`},
		{`@user_data_encode(base64gzip("#!/bin/sh")) == base64gzip("#!/bin/sh")`, `true`},

		{`@ip_range("10.1.0.0/22")`, `{"end_ip":"10.1.3.254","gateway":"10.1.0.1","netmask":"255.255.252.0","start_ip":"10.1.0.2"}`},
		{`@ip_range("192.168.0.7/30")`, `{"end_ip":"192.168.0.6","gateway":"192.168.0.5","netmask":"255.255.255.252","start_ip":"192.168.0.6"}`},
		{`@ip_range("0.0.0.0/0").end_ip`, `"255.255.255.254"`},

		{`@acl_rules([])`, `[]`},
		{numbers(`[` + dns + `,` + web + `]`), `["100:443","101:80","200:53"]`},
		{numbers(`{ dns = ` + dns + `, web = ` + web + ` }`), `["100:443","101:80","200:53"]`},
		{
			numbers(`[merge(` + dns + `, { rule_number = 50 }), merge(` + web + `, { ports = [443, "80", "22-23"] }), ` + dns + `]`),
			`["50:53","100:443","101:80","102:22-23","200:53"]`,
		},
		{
			`@acl_rules([{ rule_number = 1, protocol = "icmp", icmp_type = 8, action = "Deny", cidr_list = toset(["::/0"]), description = "ping" }])`,
			`[{"action":"deny","cidr_list":["::/0"],"description":"ping","icmp_code":-1,"icmp_type":8,` +
				`"port":null,"protocol":"icmp","rule_number":1,"traffic_type":"ingress"}]`,
		},
	}
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(outputs(examples))
	w.Apply()
	var state struct {
		Outputs map[string]struct{ Value string }
	}
	if err := json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	for i, e := range examples {
		acctest.Equal(cloud, e.expression, state.Outputs[fmt.Sprint("o", i)].Value, e.want)
	}
}

func TestFunctionsPointAtBadArguments(t *testing.T) {
	edited := func(edit string) string { return `@acl_rules([` + dns + `, merge(` + web + `, {` + edit + `})])` }
	examples := []example{
		{`@user_data_encode(format("#%2000000s", ""))`, `"content" parameter`},
		{`@ip_range("10.0.0.0")`, `"cidr" parameter: "10.0.0.0" is not an IPv4 CIDR`},
		{`@ip_range("fd00::/64")`, `"fd00::/64" is not an IPv4 CIDR`},
		{`@ip_range("10.0.0.0/31")`, `no room for a gateway`},
		{`@acl_rules("tcp")`, `"rules" parameter: expected a list or map of rules`},
		{`@acl_rules({ web = null })`, `rules["web"]: expected an object`},
		{edited(`rule_number = 199`), `rules[0] and rules[1] both need number 200`},
		{edited(`rule_number = null`), `rules[1]: rule_number is required`},
		{edited(`rule_number = 1.5`), `rules[1]: rule_number must be a whole number`},
		{edited(`rule_number = 65535`), `numbered past 65535`},
		{edited(`prots = []`), `rules[1]: "prots" is not one of rule_number`},
		{edited(`ports = ["90-80"]`), `rules[1]: ports: "90-80" is not a port`},
		{edited(`ports = [null]`), `rules[1]: ports[0] must be a string or a number`},
		{edited(`ports = "80"`), `rules[1]: ports must be a list`},
		{edited(`protocol = "all"`), `protocol "all" has no ports`},
		{edited(`protocol = "gre"`), `"gre" is not tcp`},
		{edited(`action = "drop"`), `action must be allow or deny`},
		{edited(`cidr_list = []`), `cidr_list needs at least one`},
		{edited(`cidr_list = ["10.0.0.1"]`), `"10.0.0.1" is not a CIDR`},
	}
	var messages []string
	for _, e := range examples {
		messages = append(messages, e.want)
	}
	acctest.New(t, simulator.Options{}).Workspace().Configure(outputs(examples)).Fails("plan", messages...)
}
