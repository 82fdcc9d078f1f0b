// Command pages completes the pages that tfplugindocs has generated, with what the schema does not hold.
//
// It runs in the repository's root, and takes the folder of the pages.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/provider"
)

const (
	topicsFile = "scripts/topics.txt"
	// rightsFile holds the commands that each stock role lacks on a real server.
	rightsFile = "internal/acctest/contract/testdata/server/4.22.1.0/rights.txt"
	manual     = "https://docs.cloudstack.apache.org/en/latest/"
)

// The templates leave these marks.
const requirementsMark, importBlockMark = "<!-- requirements -->", "<!-- import block -->"

var (
	topicLine     = regexp.MustCompile(`(?m)^([^#].*?)  (\S+)  (\S+)$`)
	importCommand = regexp.MustCompile(`(?m)^terraform import '?([^' ]+)'? (\S+)$`)
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: pages FOLDER")
	}
	topics, rights := topicLine.FindAllStringSubmatch(read(topicsFile), -1), read(rightsFile)
	pages, _ := filepath.Glob(filepath.Join(os.Args[1], "*", "*.md"))
	for _, file := range pages {
		page, name := read(file), strings.TrimSuffix(filepath.Base(file), ".md")
		if folder := filepath.Base(filepath.Dir(file)); folder == "guides" || folder == "functions" {
			continue
		}
		at := slices.IndexFunc(topics, func(topic []string) bool { return regexp.MustCompile("^(" + topic[2] + ")").MatchString(name) })
		if at < 0 {
			log.Fatalf("%s has no line for %s", topicsFile, name)
		}
		page = strings.Replace(page, `subcategory: ""`, fmt.Sprintf("subcategory: %q", topics[at][1]), 1)
		if filepath.Base(filepath.Dir(file)) == "resources" {
			page = strings.Replace(page, requirementsMark, requirements(factsOf(name), rights, manual+topics[at][3]), 1)
		}
		if command := importCommand.FindStringSubmatch(page); command != nil {
			page = strings.Replace(page, importBlockMark, fmt.Sprintf("```terraform\nimport {\n  to = %s\n  id = %q\n}\n```", command[1], command[2]), 1)
		}
		if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
			log.Fatal(err)
		}
	}
}

func read(file string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		log.Fatal(err)
	}
	return string(content)
}

func factsOf(name string) lifecycle.Facts {
	for _, domain := range provider.Domains {
		for _, kind := range domain.Types {
			if facts := kind.Facts(); facts.Name == name {
				return facts
			}
		}
	}
	log.Fatalf("no resource is named %s", name)
	return lifecycle.Facts{}
}

func requirements(facts lifecycle.Facts, rights, link string) string {
	return fmt.Sprintf("It needs CloudStack %s or later. With the stock roles, %s can create it. [CloudStack's manual](%s) has more on the subject.",
		cmp.Or(facts.Since, "4.18"), lowestRole(facts, rights), link)
}

const domainAdmin, rootAdmin = "a domain administrator", "only a root administrator"

// checkedInPlan holds the types whose own plan asks for more than their declared commands need.
var checkedInPlan = map[string]string{"limits": domainAdmin, "service_offering": rootAdmin, "system_service_offering": rootAdmin}

// lowestRole goes by the commands of a create. Where that only reads, it goes by those of an edit.
func lowestRole(facts lifecycle.Facts, rights string) string {
	if role, checked := checkedInPlan[facts.Name]; checked {
		return role
	}
	commands := slices.Concat(facts.Commands.Create, facts.Commands.Delete)
	if !slices.ContainsFunc(commands, func(command string) bool { return !strings.HasPrefix(command, "list") }) {
		commands = slices.AppendSeq(slices.AppendSeq(commands, maps.Keys(facts.Commands.With)), maps.Keys(facts.Commands.Edit))
	}
	for _, role := range [][2]string{{"user", "any user"}, {"domain-admin", domainAdmin}} {
		_, section, _ := strings.Cut(rights, "["+role[0]+"]\n")
		section, _, _ = strings.Cut(section, "\n[")
		lacks := strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(section))
		if !slices.ContainsFunc(commands, func(command string) bool { return slices.Contains(lacks, strings.ToLower(command)) }) {
			return role[1]
		}
	}
	return rootAdmin
}
