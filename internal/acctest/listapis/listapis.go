// Package listapis reads the answer of a real server to listApis, which cloudstack-go ships.
package listapis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Read decodes the commands into the caller's type. It takes a version of cloudstack-go such as @v2.15.0, or nothing for the one in go.mod.
func Read[Command any](version string) ([]Command, error) {
	downloaded, err := exec.Command("go", "mod", "download", "-json", "github.com/apache/cloudstack-go/v2"+version).Output()
	var module struct{ Dir string }
	if err := cmp.Or(err, json.Unmarshal(downloaded, &module)); err != nil {
		return nil, fmt.Errorf("%w: %s", err, downloaded)
	}
	text, err := os.ReadFile(filepath.Join(module.Dir, "generate", "listApis.json"))
	if err != nil {
		return nil, err
	}
	var file struct{ API []Command }
	err = json.Unmarshal(text, &file)
	return file.API, err
}
