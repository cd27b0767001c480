package claims_test

import "testing"

func TestQuotations(t *testing.T) {
	const lead = "Section 9.4 provides:"
	expectClaims(t, [][]string{
		{lead + "\n\n> It is red. It is big.\n>\n> It is old. [1]\n\nIt is new [2].", lead + ` "It is red. It is big. It is old." [1]`, "It is new. [2]"},
		{lead + "\n> It is red [1]. Please contact support.", lead + ` "It is red." [1]`, lead + ` "Please contact support." []`},
		{lead + "\n> \"It is red.\"", lead + ` "It is red." []`},
		{lead + "\n> \"Fees\" are due.", lead + ` “"Fees" are due.” []`},
		{lead + "\n> It is red.\n> — The Handbook", lead + ` "It is red." — The Handbook []`},
		{lead + "\n> These are banned:\n> - dogs", lead + ` "These are banned:" []`, lead + ` "dogs" []`},
		{"- " + lead + "\n  > It is red.\n- It is new [2].", lead + ` "It is red." []`, "It is new. [2]"},
		{"Section 9.4 provides [1]:\n> It is red.", lead + ` "It is red." [1]`},
		{lead + "\n\n\"It is red. It is big.\" It is new [2].", lead + ` "It is red. It is big." []`, "It is new. [2]"},
		{lead + " “It is red [1]. It is big [1]. It is old.” It is new [2].", lead + " “It is red.” [1]", lead + " “It is big.” [1]", lead + " “It is old.” []", "It is new. [2]"},
		{lead + "\n\n\"It is red.\n\nIt is big.\"\n\nIt is new [2].", lead + ` "It is red." []`, lead + ` "It is big." []`, "It is new. [2]"},
		{lead + " \"It is red.\n\n\"It is big.\"", lead + ` "It is red." []`, lead + ` "It is big." []`},
		{"The policy states:\n> It is red. [1]", `The policy states: "It is red." [1]`},
		{"> **Note:** it is red [1].", "Note: it is red. [1]"},
		{"It is \"red [1].\n\nIt is new [2].", `It is "red." [1]`, "It is new. [2]"},
		{"It is red. (§9.4(a)) It is new [2].", "It is red. (§9.4(a)) []", "It is new. [2]"},
	})
}
