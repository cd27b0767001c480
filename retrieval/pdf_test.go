package retrieval

import (
	"os"
	"slices"
	"strings"
	"testing"

	"plumbline/internal/testenv"
	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/store"
)

func TestPDFHasTheSectionsOfItsMarkdown(t *testing.T) {
	read := func(name string) (store.File, []string) {
		file := must(parse(name, must(os.ReadFile(testenv.Data(t, "docs/contracts/"+name)))))
		var sections []string
		for _, p := range file.Passages {
			if p.Section != "" {
				sections = append(sections, p.Section)
			}
		}
		return file, slices.Compact(sections)
	}
	file, got := read("bonterms-cloud-terms.pdf")
	if _, want := read("bonterms-cloud-terms.md"); !slices.Equal(got, want) {
		t.Errorf("got sections %v\nwant %v", got, want)
	}
	at := slices.IndexFunc(file.Passages, func(p cut.Passage) bool { return strings.Contains(p.Text, "will not exceed the General Cap") })
	if at < 0 {
		t.Fatal("the liability cap is missing")
	}
	if p := file.Passages[at]; p.Section != "§16.1" || p.Page != 3 {
		t.Errorf("the liability cap is %+v", p)
	}
	for _, p := range file.Passages {
		if strings.Contains(p.Text, "Free to use under") {
			t.Errorf("the footer is in %+v", p)
		}
	}
}
