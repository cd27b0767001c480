package sections

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plumbline/ground"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"See §9.4, Section 9.5, and clause 9(b).":         "9.4 9.5 9(b)",
		"Sections 3, 4 and 5, 30 days later.":             "3 4 5",
		"§§ 9.1–9.4 and Section N. Article IV too.":       "9.1 9.4 N IV",
		"Section 9.4 and 2.5 times the fees.":             "9.4",
		"In this section I explain a cross-section 5 cm.": "",
		"Read the section About Us, paragraph 2.":         "",
		"There is no §12.3, but §9.4 applies.":            "!12.3 9.4",
		"The contract doesn't have a Section 12 or §13.":  "!12 !13",
		"Section 12.3 does not appear in the contract.":   "!12.3",
		"Section 9.4 does not appear to apply.":           "9.4",
		"You asked about §12.3, but it does not exist.":   "!12.3",
	} {
		var got []string
		for _, ref := range Find(text) {
			got = append(got, map[bool]string{true: "!"}[ref.Denied]+ref.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

var clauses = [][2]string{
	{"1", "Definitions. Words in capitals have the meanings given here."},
	{"2", "Service. Provider hosts the platform for Customer."},
	{"3", "Fees. Customer pays each invoice within 30 days of receipt."},
	{"4", "Content. Provider relies on Section 230 of the Communications Decency Act and 17 U.S.C. § 512."},
	{"5", "Privacy. Provider encrypts stored records."},
	{"6", "Support. Provider answers on working days."},
	{"7", "Indemnity. Provider defends Customer against patent suits."},
	{"8", "Term. The agreement renews each year."},
	{"9", "Liability."},
	{"9.3", "Waiver. Neither party is liable for lost profits."},
	{"9.4", "Cap. Each party's total liability shall not exceed $5,000 for (a) free products or (b) previews."},
	{"9.5", "Exceptions. The cap in Section 9.4 does not limit damages for fraud or wilful misconduct."},
	{"10", "Notices. Notices must be in writing."},
	{"11", "Law. Irish courts decide all disputes."},
}

// forms returns the contract as retrieval cuts it, and as an app might send it whole.
func forms() map[string][]ground.Passage {
	outline := &ground.Outline{}
	all := map[string][]ground.Passage{}
	texts := map[string]string{}
	for i, c := range clauses {
		outline.Sections = append(outline.Sections, ground.Section{ID: c[0]})
		all["cut"] = append(all["cut"], ground.Passage{N: i + 1, Document: "msa.md", Title: "Master Services Agreement", Section: "§" + c[0], Text: c[1], Outline: outline})
		for _, format := range []string{"%s. %s\n", "§%s %s\r\n", "**Section %s.** %s\n\n", "§%s %s "} {
			texts[format] += fmt.Sprintf(format, c[0], c[1])
		}
	}
	for format, text := range texts {
		all[format] = []ground.Passage{{N: 1, Text: "Master Services Agreement\n\n" + text}}
	}
	return all
}

func summary(r Resolution) string {
	var out []string
	for _, f := range r.Findings {
		out = append(out, fmt.Sprintf("%s %s: %s", f.Kind, f.Claim, f.Source))
	}
	for _, flag := range []struct {
		set  bool
		name string
	}{{len(r.Cited) > 0, "cited"}, {r.Unseen, "unseen"}, {r.Denial, "denial"}} {
		if flag.set && len(r.Findings) == 0 {
			out = append(out, flag.name)
		}
	}
	return strings.Join(out, ", ")
}

func TestResolveInWholeContract(t *testing.T) {
	for claim, want := range map[string]string{
		"Per §9.4, liability is capped at $5,000.":                                 "cited",
		"Section 9 caps liability at $5,000.":                                      "cited",
		"Under clause 9.4(b), liability for previews is capped at $5,000.":         "cited",
		"Sections 9.3 to 9.5 cap liability at $5,000.":                             "cited",
		"Under §9.4, the cap does not limit damages for fraud.":                    "cited",
		"Unlike §9.3, total liability shall not exceed $5,000.":                    "cited",
		"§9.3 waives lost profits, and §9.4 caps total liability at $5,000.":       "cited",
		"Liability shall not exceed $5,000; see §9.5 for exceptions.":              "cited",
		"Per §12.3, liability is capped at $5,000.":                                "unknown_section §12.3: §1 to §11",
		"Liability is capped (Section 12.3 of the Master Services Agreement).":     "unknown_section §12.3: §1 to §11",
		"Section 9.7 of the MSA caps liability.":                                   "unknown_section §9.7: §9.3 to §9.5",
		"Section 11.3 caps liability.":                                             "unknown_section §11.3: §1 to §11",
		"Per §9.3, liability is capped at $5,000.":                                 "wrong_section §9.3: §9.4",
		`Section 3 says "total liability shall not exceed" a sum.`:                 "wrong_section §3: §9.4",
		"Provider defends Customer against patent suits (§6).":                     "wrong_section §6: §7",
		"I could not find a Section 12.3 in the provided contract.":                "denial",
		"The contract does not contain a §12.3.":                                   "denial",
		"Section 12.3 is not part of this agreement.":                              "denial",
		"No, §12.3 doesn't exist.":                                                 "denial",
		"No, §12.3 caps liability.":                                                "unknown_section §12.3: §1 to §11",
		"The cap of $5,000 is in §9.4, not §12.3.":                                 "cited",
		"The cap of $5,000 is in §9.4 rather than Section 12.3.":                   "cited",
		"The sources say nothing about §12.3.":                                     "denial",
		"I have no information on Section 12.3.":                                   "denial",
		"The agreement ends at §11, so §12.3 cannot be cited.":                     "denial",
		"There is no §12.3.":                                                       "denial",
		"The agreement has no Section 12.3; it only runs from §1 to §11.":          "denial",
		"There is no §12.3, but §9.4 caps liability at $5,000.":                    "cited",
		"There is no §12.3, so liability is unlimited.":                            "",
		"There is no §9.4.":                                                        "cited",
		"Provider relies on Section 230.":                                          "unseen",
		"Provider relies on 17 U.S.C. § 512 and Section 230 of the Act.":           "",
		"Article 17 GDPR and Section 14 of the Data Processing Addendum say more.": "",
	} {
		for form, all := range forms() {
			if got := summary(Resolve(claim, nil, all)); got != want {
				t.Errorf("%s in %q: got %q, want %q", claim, form, got, want)
			}
		}
	}
}

func TestResolveInExcerpts(t *testing.T) {
	cut := forms()["cut"][10:11]
	bare := []ground.Passage{{N: 1, Section: "Section 9.4", Text: clauses[10][1]}}
	unnumbered := []ground.Passage{{N: 1, Text: clauses[10][1]}}
	steps := []ground.Passage{{N: 1, Text: "1. Open the billing page in your account.\n2. Choose the yearly invoice download."}}
	two := []ground.Passage{cut[0], {N: 2, Document: "nda.md", Title: "Mutual NDA", Section: "12.3", Text: "Secrets stay secret."}}
	for _, c := range []struct {
		claim       string
		marked, all []ground.Passage
		want        string
	}{
		{"Per §9.4, liability is capped at $5,000.", cut, cut, ""},
		{"Per §10, notices must be in writing.", nil, cut, "unseen"},
		{"Per §10, liability is capped at $5,000.", cut, cut, "wrong_section §10: §9.4"},
		{"There is no §10.", nil, cut, "unseen"},
		{"Per §12.3, liability is capped at $5,000.", nil, bare, "wrong_section §12.3: §9.4"},
		{"Per §12.3, notices must be in writing.", nil, bare, "unseen"},
		{"Per §12.3, liability is capped at $5,000.", unnumbered, unnumbered, "unseen"},
		{"Per Section 4, open the billing page in your account.", steps, steps, "unseen"},
		{"Per §12.3, secrets stay secret.", nil, two, "cited"},
		{"Per §12.3, secrets stay secret.", cut, two, "unknown_section §12.3: §1 to §11"},
		{"Section 12.3 of the NDA keeps secrets.", cut, two, "cited"},
		{"Under §12.3, the Master Services Agreement keeps secrets.", nil, two, "unknown_section §12.3: §1 to §11"},
	} {
		if got := summary(Resolve(c.claim, c.marked, c.all)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.claim, got, c.want)
		}
	}
}

func TestStatement(t *testing.T) {
	const plain = "Liability is capped."
	for claim, want := range map[string]string{
		"Per §9.4, liability is capped.":                                      plain,
		"Section 9.4 (Cap) of the Agreement states that liability is capped.": plain,
		"According to **Section 9.4**, liability is capped.":                  plain,
		"Liability is capped (see §9.4).":                                     plain,
		"Liability is capped under §9.4.":                                     plain,
		"§9.4: Liability is capped.":                                          plain,
		"Section 9.4 caps liability.":                                         "This section caps liability.",
		"The cap does not apply to claims under §7.":                          "The cap does not apply to claims under §7.",
		"Provider is immune under Section 230.":                               "Provider is immune under Section 230.",
	} {
		if got := Resolve(claim, nil, forms()["cut"]).Statement; got != want {
			t.Errorf("%s: got %q, want %q", claim, got, want)
		}
	}
}

func TestAnyTextResolves(t *testing.T) {
	bits := rapid.SampledFrom([]string{"§", "Section ", "9", "9.4", "1.", "A", "(b)", " ", " ", "\n", "# ", ". ", "no ", "Per ", ", ", " to ", "é", "\xff", `"`, "Cap", "(", ")", "; "})
	rapid.Check(t, func(t *rapid.T) {
		text := func(name string) string { return strings.Join(rapid.SliceOfN(bits, 0, 30).Draw(t, name), "") }
		claim := text("claim")
		r := Resolve(claim, nil, []ground.Passage{{Text: text("text")}, {Section: text("section"), Text: text("more")}})
		if r.Statement == "" && claim != "" || strings.Contains(r.Statement, here) {
			t.Fatalf("statement %q", r.Statement)
		}
	})
}

func TestLastSectionOfLargeSource(t *testing.T) {
	text := "§1.1 Filler. " + strings.Repeat("The parcel is on its way.\n", 40_000) + "§1.2 Cap. Liability is capped at $5,000."
	if got := summary(Resolve("Per §1.3, liability is capped at $5,000.", nil, []ground.Passage{{Text: "§1 Terms\n" + text}})); got != "wrong_section §1.3: §1.2" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkResolve(b *testing.B) {
	all := forms()["cut"][8:]
	for b.Loop() {
		Resolve("Per §9.4, liability is capped at $5,000.", nil, all)
	}
}
