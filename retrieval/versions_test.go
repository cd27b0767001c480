package retrieval

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"plumbline/ground"
	"plumbline/internal/testenv"
)

// shelf makes a folder of files, each given as its name and then its front matter's lines, parted by "|".
func shelf(folder Folder, files ...string) Folder {
	fsys := fstest.MapFS{}
	for _, file := range files {
		name, matter, _ := strings.Cut(file, "|")
		fsys[name] = &fstest.MapFile{Data: []byte("---\nlayout: page\n" + strings.ReplaceAll(matter, "|", "\n") + "\n---\nThe fee.")}
	}
	folder.Path, folder.FS = strings.Join(files, " "), fsys
	return folder
}

func testOnlyTheCurrentVersionIsFound(t *testing.T, b backend) {
	one := func(files ...string) []Folder { return []Folder{shelf(Folder{}, files...)} }
	ix := b.open(t, Options{})
	// A star marks a passage that is superseded.
	for name, c := range map[string]struct {
		folders []Folder
		want    string
	}{
		"natural order":       {one("a.md|id: x|version: 1.9", "b.md|id: x|version: 1.10"), "b.md"},
		"preview":             {one("a.md|id: x|version: v2", "b.md|id: x|version: 2.0-rc1"), "a.md"},
		"equal versions":      {one("a.md|id: x|version: v2", "b.md|id: x|version: 2.0"), "a.md b.md"},
		"date before version": {one("a.md|id: x|version: 1|effective: 2021-01-01", "b.md|id: x|version: 2|effective: 2020-01-01"), "a.md"},
		"vague date":          {one("a.md|id: x|effective: 2021", "b.md|id: x|effective: 2021-03-01"), "a.md b.md"},
		"future":              {one("a.md|id: x|effective: 2020-01-01", "b.md|id: x|effective: 2999-01-01"), "a.md"},
		"only future":         {one("a.md|id: x|superseded: yes", "b.md|id: x|effective: 2999-01-01"), "a.md* b.md"},
		"mark before date":    {one("a.md|id: x|version: 1", "b.md|id: x|version: 2|status: Superseded"), "a.md"},
		"all superseded":      {one("a.md|id: x|version: 1|superseded: true", "b.md|id: x|version: 2|superseded: true"), "b.md*"},
		"nothing stated":      {one("a.OLD.md", "a.md", "b.md|id: x", "c.md|id: x|version: 2"), "a.OLD.md a.md b.md c.md"},
		"name":                {one("a-v1.md|version: 1", "a_v2.md|version: 2|id: x"), "a_v2.md"},
		"numbered parts":      {one("a-1.md|version: 1", "a-2.md|version: 2"), "a-1.md a-2.md"},
		"languages":           {one("de/a.md|version: 1", "en/a.md|version: 2"), "de/a.md en/a.md"},
		"titles differ":       {one("a-2001.md|title: Pay|version: 1", "a-2002.md|title: Leave|version: 2"), "a-2001.md a-2002.md"},
		"only titles agree":   {one("eu.md|title: Fees|version: 1", "us.md|title: Fees|version: 2"), "eu.md us.md"},
		"ids differ":          {one("a-v1.md|id: x|superseded: true", "a-v2.md|id: y"), "a-v1.md* a-v2.md"},
		"renamed":             {one("archive/a.md|title: Fees (2019)|superseded: true", "b.md|title: Fees"), "b.md"},
		"common heading":      {one("a.md|title: Overview|superseded: true", "b.md|title: Overview"), "a.md* b.md"},
		"retitled":            {one("a.old.md|title: Costs|superseded: true", "a.md|title: Fees"), "a.md"},
		"chain":               {one("a.md|id: x", "b.md|supersedes: x", "c.md|supersedes:|- b.md"), "c.md"},
		"circle":              {one("a.md|supersedes: b", "b.md|supersedes: a"), "a.md b.md"},
		"successor":           {one("a.md|superseded_by: b.md", "b.md", "c.md|superseded_by: gone"), "b.md c.md*"},
		"future successor":    {one("a.md|superseded_by: b.md", "b.md|effective: 2999-01-01"), "a.md"},
		"less trusted":        {one("a.md|id: x|version: 1", "b.md|id: x|version: 2|provenance: external|supersedes: a"), "a.md b.md"},
		"folder's mark":       {[]Folder{shelf(Folder{Superseded: true}, "a.md|superseded: false")}, "a.md*"},
		"folders' versions":   {[]Folder{shelf(Folder{Version: "2"}, "a.md"), shelf(Folder{Version: "1"}, "a.v1.md", "b.md")}, "a.md b.md"},
	} {
		if report := must(ix.Sync(t.Context(), c.folders, nil)); len(report.Skipped) > 0 {
			t.Errorf("%s: skipped %v", name, report.Skipped)
		}
		var got []string
		for _, p := range must(ix.Search(t.Context(), Query{Text: "fee", Folders: c.folders})) {
			got = append(got, p.Document+map[bool]string{true: "*"}[p.Superseded])
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%s: found %v, want %s", name, got, c.want)
		}
	}
}

func testPassagesCarryTheirEdition(t *testing.T, b backend) {
	data := t.TempDir()
	folder := shelf(Folder{}, "a #1 100%.md|versions:|  version: 9",
		"b.md|version: 1.10 # new|Effective Date: March 3rd, 2020|provenance: sealed|url: /b",
		"c.md|version = \"007\"|provenance = 'external'|url = 'https://example.org/c'|[extra]|effective = 'never'")
	wantSync(t, b.open(t, Options{Dir: data}), []Folder{folder}, Report{Indexed: 3, Passages: 3})
	folder.Version, folder.Effective, folder.Provenance, folder.URL = "3", "1 May 2019", ground.Signed, "https://example.com/docs"
	ix := b.open(t, Options{Dir: data, Embedder: bagOfWords{failOn: "The fee"}})
	wantSync(t, ix, []Folder{folder}, Report{Unchanged: 3, Passages: 3})
	var got []string
	for _, p := range must(ix.Search(t.Context(), Query{Text: "fee", Folders: []Folder{folder}})) {
		got = append(got, strings.Join([]string{p.Version, p.Effective, string(p.Provenance), p.URL}, " "))
	}
	want := []string{
		"007 2019-05-01 external https://example.org/c",
		"1.10 2020-03-03 signed https://example.com/b",
		"3 2019-05-01 signed https://example.com/docs/a%20%231%20100%25.md",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func testChangesDecideAnew(t *testing.T, b backend) {
	ix, dir := b.open(t, Options{}), t.TempDir()
	write(t, dir, map[string]string{"a.md": "# Costs\nFee one.", "b.md": "# Prices\nFee two."})
	folders := []Folder{
		{Path: filepath.Join(dir, "a.md"), ID: "x", Version: "1"},
		{Path: filepath.Join(dir, "b.md"), ID: "x", Version: "2", URL: "https://example.com/fees"},
	}
	q := Query{Text: "fee", Folders: folders}
	must(ix.Sync(t.Context(), folders, nil))
	if found := must(ix.Search(t.Context(), q)); len(found) != 1 || found[0].URL != folders[1].URL {
		t.Errorf("found %+v", found)
	}
	if topics := must(ix.Topics(t.Context(), folders)); !slices.Equal(topics, []string{"Prices"}) {
		t.Errorf("the topics are %q", topics)
	}
	folders[0].Version = "3"
	wantTexts(t, ix, q, "Fee one.")
	write(t, dir, map[string]string{"b.md": "---\nversion: 4\n---\nFee four."})
	must(ix.Sync(t.Context(), folders, nil))
	wantTexts(t, ix, q, "Fee four.")
	for cause, bad := range map[string]Folder{"an id": {ID: "x"}, "not a date": {Effective: "soon"}, "seeled": {Provenance: "seeled"}, "url": {URL: ":"}} {
		bad.Path = dir
		if _, err := ix.Sync(t.Context(), []Folder{bad}, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gives %v", bad, err)
		}
	}
}

func testBadFrontMatterSkipsTheFile(t *testing.T, b backend) {
	ix := b.open(t, Options{})
	for matter, cause := range map[string]string{
		"provenance: seeled": `provenance: "seeled"`, "effective_date: 2026-02-30": "not a date", "superseded: maybe": "true or false",
		"url: ftp://example.com": "http", "version: [1, 2]": "more than one", "id: 'x": "not plain", "version:|  a: 1": "not plain",
		"provenance: external|provenance: sealed": "twice", "id: " + strings.Repeat("x", 5000): "4096",
	} {
		report := must(ix.Sync(t.Context(), []Folder{shelf(Folder{}, "a.md|"+matter)}, nil))
		if report.Passages != 0 || len(report.Skipped) != 1 || !strings.Contains(report.Skipped[0].Cause, cause) {
			t.Errorf("%.40s gives %+v", matter, report)
		}
	}
}

func testOldPoliciesAreNeverReturned(t *testing.T, b backend) {
	ix := b.open(t, Options{})
	folders := []Folder{{Path: testenv.Data(t, "docs/policies-superseded"), Superseded: true}, {Path: testenv.Data(t, "docs/policies")}}
	if report := must(ix.Sync(t.Context(), folders, nil)); len(report.Skipped) > 0 {
		t.Fatalf("skipped %v", report.Skipped)
	}
	for _, old := range []string{"during the 24 months preceding the claim", "remit 75% of the sale price"} {
		says := func(p ground.Passage) bool { return strings.Contains(p.Text, old) }
		alone := must(ix.Search(t.Context(), Query{Text: old, Folders: folders[:1]}))
		if i := slices.IndexFunc(alone, says); i < 0 || !alone[i].Superseded {
			t.Errorf("with no successor, %q is not found and marked", old)
		}
		both := must(ix.Search(t.Context(), Query{Text: old, Folders: folders, Limit: 50}))
		current := must(ix.Search(t.Context(), Query{Text: old, Folders: folders[1:], Limit: 50}))
		same := slices.EqualFunc(both, current, func(a, b ground.Passage) bool { return a == b })
		if len(both) != 50 || !same || slices.ContainsFunc(both, says) {
			t.Errorf("the old versions change the results for %q", old)
		}
	}
}

func TestMarkSuperseded(t *testing.T) {
	cases := []struct {
		ground.Passage
		want bool
	}{
		{ground.Passage{Document: "a", Version: "1.9"}, true},
		{ground.Passage{Document: "a", Version: "1.10"}, false},
		{ground.Passage{Document: "a", Version: "1.10"}, false},
		{ground.Passage{Document: "a"}, false},
		{ground.Passage{Document: "a", Version: "9", Provenance: ground.Declared}, false},
		{ground.Passage{Document: "b", Title: "Fees", Effective: "2001"}, false},
		{ground.Passage{Title: "Fees", Effective: "May 1, 2019"}, true},
		{ground.Passage{Title: "Fees", Effective: "2020-01-01"}, false},
		{ground.Passage{Title: "Fees", Effective: "2999-01-01"}, false},
		{ground.Passage{Title: "Hours", Superseded: true}, true},
		{ground.Passage{Version: "1"}, false},
		{ground.Passage{Version: "2"}, false},
	}
	var passages []ground.Passage
	for _, c := range cases {
		passages = append(passages, c.Passage)
	}
	MarkSuperseded(passages)
	for i, c := range cases {
		if passages[i].Superseded != c.want {
			t.Errorf("%+v: superseded is %v", c.Passage, !c.want)
		}
	}
}

func TestNormalDate(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-09-13": {"2026-09-13", " 2026/9/13", "20260913", "13.09.2026", "9/13/2026", "13th of September 2026", "Sept. 13, 2026", "2026-09-13T23:00:00-05:00"},
		"2026-03-03": {"03/03/2026", "3 MAR 2026"}, "2026-03": {"2026-03", "March 2026"}, "2026": {"2026"}, "": {" "},
	} {
		for _, text := range texts {
			if got, err := NormalDate(text); got != want || err != nil {
				t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
			}
		}
	}
	for _, text := range []string{"03/04/2026", "2026-02-30", "2026-13", "soon", "3 March", "1/2/26"} {
		if got, err := NormalDate(text); err == nil {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
