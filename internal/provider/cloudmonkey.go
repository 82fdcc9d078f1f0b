package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/ini.v1"

	"terraform-provider-cloudstack/internal/kit/errs"
)

// readCloudMonkey takes one profile from a CloudMonkey file. Its errors never
// quote the file, since any line may hold a key.
func readCloudMonkey(name, profile string) (credentials, error) {
	data, err := readFile(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return credentials{}, errs.OnAttribute("config", fmt.Errorf("cannot read `config`: %w", err))
	}
	file, err := ini.LoadSources(ini.LoadOptions{InsensitiveKeys: true, SkipUnrecognizableLines: true}, data)
	if err != nil {
		return credentials{}, errs.OnAttribute("config", fmt.Errorf("%s is not in CloudMonkey's INI form", name))
	}
	var profiles []string
	for _, section := range file.Sections() {
		if slices.ContainsFunc([]string{"url", "apikey"}, section.HasKey) {
			profiles = append(profiles, section.Name())
		}
	}
	// CloudMonkey 6 selects its profile at the top of the file, and 5 under [core].
	profile = cmp.Or(profile, file.Section("").Key("profile").String(), file.Section("core").Key("profile").String())
	if profile == "" && len(profiles) == 1 {
		profile = profiles[0]
	}
	switch {
	case len(profiles) == 0:
		return credentials{}, errs.OnAttribute("config", fmt.Errorf("%s holds no profile: no section has a url or an apikey", name))
	case profile == "":
		return credentials{}, errs.OnAttribute("profile", fmt.Errorf("%s selects no profile; set `profile` to one of: %s", name, strings.Join(profiles, ", ")))
	case !slices.Contains(profiles, profile):
		return credentials{}, errs.OnAttribute("profile", fmt.Errorf("%s has no profile %q; it has: %s", name, profile, strings.Join(profiles, ", ")))
	}
	section := file.Section(profile)
	keys := credentials{url: section.Key("url").String(), apiKey: section.Key("apikey").String(), secretKey: section.Key("secretkey").String()}
	if missing := keys.missing("url", "apikey", "secretkey"); missing != "" {
		incomplete := fmt.Errorf("profile %q in %s lacks %s; the provider signs with keys and cannot log in by password", profile, name, missing)
		return keys, errs.OnAttribute("config", incomplete)
	}
	return keys, nil
}
