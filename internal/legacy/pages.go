package legacy

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

// The files in descriptions/ are made of sections, with one item on each line:
//
//	[resource NAME], [data NAME] or [shared NAME]   begins a section
//	> text                                          what the type is
//	! text                                          a known fault
//	path.to.attribute: text                         what an attribute or block is
//	+ NAME                                          all the lines of a shared section
//
//go:embed descriptions/*.txt
var descriptionFiles embed.FS

const (
	resourceKind = "resource"
	dataKind     = "data"
	sharedKind   = "shared"
)

// sections holds the lines under each heading.
var sections = sync.OnceValue(func() map[string][]string {
	found := map[string][]string{}
	// Reading an embedded file cannot fail.
	names, _ := fs.Glob(descriptionFiles, "descriptions/*.txt")
	for _, name := range names {
		content, _ := descriptionFiles.ReadFile(name)
		var heading string
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
				heading = strings.Trim(line, "[]")
			} else if line != "" {
				found[heading] = append(found[heading], line)
			}
		}
	}
	return found
})

// page is what the documentation says of one legacy type.
type page struct {
	summary    string
	faults     []string
	attributes map[string]string
}

func pageOf(kind, typeName string) page {
	p := page{attributes: map[string]string{}}
	p.read(kind + " " + strings.TrimPrefix(typeName, "cloudstack_"))
	return p
}

func (p *page) read(heading string) {
	for _, line := range sections()[heading] {
		switch mark, text, _ := strings.Cut(line, " "); mark {
		case ">":
			p.summary = text
		case "!":
			p.faults = append(p.faults, text)
		case "+":
			p.read(sharedKind + " " + text)
		default:
			p.attributes[strings.TrimSuffix(mark, ":")] = text
		}
	}
}

// introduction is the Markdown that opens the page.
func (p page) introduction() string {
	text := p.summary + "\n\n~> **Legacy type.** The code of the 0.6.0 provider serves it, through this provider's connection."
	if len(p.faults) > 0 {
		text += "\n\nKnown faults, found by reading that code:\n\n- " + strings.Join(p.faults, "\n- ")
	}
	return text
}
