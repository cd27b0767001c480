package support

import "testing"

func TestRestate(t *testing.T) {
	for _, c := range []struct{ claim, passage, want string }{
		{"Pay in two weeks.", "Pay in fourteen (14) days.", "Pay in 14 days."},
		{"It lasts 12 months.", "It lasts one year.", "It lasts one year."},
		{"Open 9 am to 9:30 PM.", "09:00-21:30", "Open 09:00 to 21:30."},
		{"It shuts at 9 pm.", "It opens at 9:00.", "It shuts at 9 pm."},
		{"It lasts 1.5 years.", "It lasts 60 months.", "It lasts 1.5 years."},
		{"It lasts 12 days.", "It lasts 12 months.", "It lasts 12 days."},
		{"Pay in two weeks.", "Return it in 14 days. Pay in two weeks.", "Pay in two weeks."},
		{"It takes twenty-one days.", "It takes 24 hours.", "It takes twenty-one days."},
	} {
		if got := restate(c.claim, []*source{parse(c.passage)}); got != c.want {
			t.Errorf("%q by %q: got %q", c.claim, c.passage, got)
		}
	}
}
