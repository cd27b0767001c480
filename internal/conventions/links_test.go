package conventions

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"plumbline/internal/testenv"
)

func TestRelativeLinksResolve(t *testing.T) {
	root := testenv.Root(t)
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no docs: %v", err)
	}
	pages := map[string]page{}
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		pages[path] = readPage(t, path)
	}
	for path, from := range pages {
		for _, link := range from.links {
			if fault := linkFault(pages, path, link); fault != "" {
				t.Errorf("%s links to %s: %s", filepath.Base(path), link, fault)
			}
		}
	}
}

// linkFault returns "" for a link that resolves, or that leaves the repository.
func linkFault(pages map[string]page, from, link string) string {
	address, err := url.Parse(link)
	if err != nil {
		return err.Error()
	}
	if address.IsAbs() {
		return ""
	}
	target := from
	if address.Path != "" {
		target = filepath.Join(filepath.Dir(from), address.Path)
	}
	if _, err := os.Stat(target); err != nil {
		return "there is no such file"
	}
	if address.Fragment != "" && !pages[target].anchors[address.Fragment] {
		return "there is no such heading"
	}
	return ""
}

type page struct {
	links   []string
	anchors map[string]bool
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := page{anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns no error.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.addAnchor(string(node.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
	return p
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

// addAnchor names a heading as GitHub does, which numbers a name that repeats.
func (p page) addAnchor(heading string) {
	name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors[anchor] = true
}
