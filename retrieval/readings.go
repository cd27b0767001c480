package retrieval

import "strings"

// Readings returns what the query may mean, alone or as a follow-up, the likelier first.
func (q Query) Readings() []string {
	return readings(strings.TrimSpace(q.Text), strings.TrimSpace(q.Context))
}
