package retrieval

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plumbline/internal/embedded/embeddedtest"
	"plumbline/internal/testenv"
	"plumbline/retrieval/internal/cut"
)

const handbook = `# Library handbook
## 1. Membership
### 1.1 Adults
Membership costs $40 a year for adults.
### 1.2 Students
Membership costs $15 a year for students.
## 2. Study rooms
Students can book a study room for two hours.
## 3. Parking
Visitors may leave a vehicle in the north lot for three hours.
## 4. Overdue items
A late book costs 20 cents a day.
`

func TestConversationsWithTheRealModel(t *testing.T) {
	ix := open(t, Options{Embedder: embeddedtest.Models(t)})
	folders := write(t, t.TempDir(), map[string]string{"handbook.md": handbook})
	wantSync(t, ix, folders, Report{Indexed: 1, Passages: 5})
	const earlier = "How much does a membership cost for adults?"
	for _, c := range []struct{ context, text, want string }{
		{"", "Where do I put my car?", "§3"},
		{"", "Summarise section 4", "§4"},
		{earlier, "shorter, please", "§1.1"},
		{"How much does a membership cost?", "and for students?", "§1.2"},
		{earlier, "Where do I put my car?", "§3"},
		{earlier, "Parking?", "§3"},
	} {
		if got := must(ix.Search(t.Context(), Query{Text: c.text, Context: c.context, Folders: folders}))[0]; got.Section != c.want {
			t.Errorf("%q after %q finds %s, want %s", c.text, c.context, got.Section, c.want)
		}
	}
}

func TestSectionsOfRealAgreements(t *testing.T) {
	for _, c := range []struct{ file, words, section string }{
		{"policies/github-corporate-terms-of-service.md", "Limitation of Total Liability.", "N. Limitations of Liability"},
		{"policies/github-marketplace-developer-agreement.md", "Prices for Listings", "§6.3"},
		{"policies/github-marketplace-developer-agreement.md", "terminate this Agreement for any reason", "§10.2"},
		{"policies/dmca-takedown-policy.md", "User May Send A Counter Notice", "A. How Does This Actually Work?"},
		{"contracts/bonterms-cloud-terms.md", "will not exceed the General Cap", "§16.1"},
		{"contracts/bonterms-mutual-nda.md", "Equitable Relief", "§11"},
		{"contracts/commonpaper-csa.md", "total cumulative liability for all claims", "§8.1"},
	} {
		f := must(parse(c.file, must(os.ReadFile(filepath.Join(testenv.Data(t, "docs"), c.file)))))
		i := slices.IndexFunc(f.Passages, func(p cut.Passage) bool { return strings.Contains(p.Text, c.words) })
		if i < 0 || f.Passages[i].Section != c.section {
			t.Errorf("%s: %q is not in %s", c.file, c.words, c.section)
		}
	}
}
