package fake

import (
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// NewEmbeddings starts an OpenAI-style /v1/embeddings under which texts are
// near if they share words. It refuses an input of over maxInput bytes, and
// sends its vectors last first and not of unit length. The caller must close it.
func NewEmbeddings(maxInput int) *Service {
	return newService("/v1/embeddings", func(r *Reply) {
		var data []object
		for i, text := range gjson.GetBytes(r.Request.Body, "input").Array() {
			if text.Str == "" || len(text.Str) > maxInput {
				r.refuse(http.StatusBadRequest, "An input is empty or too long.")
				return
			}
			vector := make([]float32, 200)
			vector[0] = 0.1
			for _, word := range strings.FieldsFunc(strings.ToLower(text.Str), func(r rune) bool { return !unicode.IsLetter(r) }) {
				vector[int(crc32.ChecksumIEEE([]byte(word)))%len(vector)]++
			}
			data = append(data, object{"object": "embedding", "index": i, "embedding": vector})
		}
		slices.Reverse(data)
		r.sendJSON(http.StatusOK, object{"object": "list", "data": data})
	})
}
