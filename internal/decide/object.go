package decide

import (
	"bytes"
	"encoding/json"
)

// Object is a JSON object that keeps its order, which sways a model and breaks its ties.
type Object []Member

// Member is one key of an Object.
type Member struct {
	Key   string
	Value any
}

// MarshalJSON leaves <, > and & as they are, since a model may read the result.
func (o Object) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, member := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		for j, part := range []any{member.Key, member.Value} {
			if j > 0 {
				out.WriteByte(':')
			}
			if err := encoder.Encode(part); err != nil {
				return nil, err
			}
			out.Truncate(out.Len() - len("\n"))
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}
