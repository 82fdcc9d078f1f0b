package provider

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mitchellh/go-homedir"
	"golang.org/x/text/encoding/unicode"
)

const cloudMonkeyFile = `prompt  = 🐱
output  = json
profile = work

[localcloud]
url       = http://localhost:8080/client/api
username  = admin
password  = password
apikey    =
secretkey =

[work]
url       = https://cloud.example.com/client/api
apikey    = key-1
secretkey = secret_1==
`

func saved(t *testing.T, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestCloudMonkeyFileAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cloudMonkeyFile)
	if err != nil {
		t.Fatal(err)
	}
	_, onlyProfile, _ := strings.Cut(cloudMonkeyFile, "secretkey =\n")
	want := credentials{"https://cloud.example.com/client/api", "key-1", "secret_1=="}
	for name, content := range map[string]string{
		"as written":      cloudMonkeyFile,
		"CRLF":            strings.ReplaceAll(cloudMonkeyFile, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + strings.TrimPrefix(cloudMonkeyFile, "prompt  = 🐱\noutput  = json\n"),
		"UTF-16":          utf16,
		"version 5":       "[core]\n" + cloudMonkeyFile,
		"one profile":     onlyProfile,
		"typed by hand":   strings.NewReplacer("apikey    = key-1", `  ApiKey="key-1" # mine`, "[work]", "; the real one\n[work]").Replace(cloudMonkeyFile),
	} {
		if got, err := readCloudMonkey(saved(t, content), ""); err != nil || got != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestCloudMonkeyFileInTheHomeDirectory(t *testing.T) {
	t.Setenv("HOME", filepath.Dir(saved(t, cloudMonkeyFile)))
	homedir.Reset()
	t.Cleanup(homedir.Reset)
	if got, err := readCloudMonkey("~/config", "work"); err != nil || got.apiKey != "key-1" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCloudMonkeyErrorsNameTheCauseAndNoKey(t *testing.T) {
	for _, c := range []struct{ content, profile, want string }{
		{cloudMonkeyFile, "home", `no profile "home"; it has: localcloud, work`},
		{cloudMonkeyFile, "localcloud", "lacks apikey and secretkey"},
		{strings.Replace(cloudMonkeyFile, "profile = work", "", 1), "", "selects no profile"},
		{"[work secret_1==", "", "not in CloudMonkey's INI form"},
		{"secret_1", "", "holds no profile"},
	} {
		_, err := readCloudMonkey(saved(t, c.content), c.profile)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret_1") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
