package tokenizer

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth bounds recursion in the parser. Real files nest five deep.
const maxDepth = 32

func checkJSON(text string) error {
	if tooDeep(text) {
		return fmt.Errorf("JSON nested more than %d deep", maxDepth)
	}
	if !gjson.Valid(text) {
		return errors.New("not valid JSON in UTF-8: the file may be cut short")
	}
	return nil
}

func tooDeep(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return depth > maxDepth
}

// asID reads a whole number from 0 to the largest int32.
func asID(v gjson.Result) (id int32, ok bool) {
	if v.Type != gjson.Number || v.Num < 0 || v.Num > math.MaxInt32 || v.Num != math.Trunc(v.Num) {
		return 0, false
	}
	return int32(v.Num), true
}

// detach copies v, so that keeping one of its strings does not keep the whole file.
func detach(v gjson.Result) gjson.Result { return gjson.Parse(strings.Clone(v.Raw)) }
