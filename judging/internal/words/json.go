package words

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

const (
	// maxRecordBytes bounds the fields that are read together as one record.
	maxRecordBytes = 200
	// pathDepth is how many enclosing keys name a field.
	pathDepth = 2
)

// container is an open JSON object or array.
type container struct {
	object bool
	// record says that its short fields belong together: it is a list, or one entry of a list.
	record bool
	path   []string
	// key names the value to come, if keyed; keyStart is where it stands.
	key      string
	keyed    bool
	keyStart int
}

type jsonReader struct {
	text  string
	open  []container
	found []Sentence
	// joinable says that the last sentence is a record that can take another field.
	joinable bool
}

// jsonSentences reads JSON or JSON Lines as "key: value" sentences.
func jsonSentences(text string) ([]Sentence, bool) {
	body := strings.TrimLeft(text, "\uFEFF \t\r\n")
	if body == "" || body[0] != '{' && body[0] != '[' {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	reader := jsonReader{text: text}
	offset := len(text) - len(body)
	for at := offset; ; {
		token, err := decoder.Token()
		if err != nil {
			return reader.found, errors.Is(err, io.EOF) && len(reader.open) == 0
		}
		end := offset + int(decoder.InputOffset())
		reader.read(token, ground.Span{Start: end - len(strings.TrimLeft(text[at:end], ",: \t\r\n")), End: end})
		at = end
	}
}

func (r *jsonReader) read(token json.Token, span ground.Span) {
	in := &container{}
	if len(r.open) > 0 {
		in = &r.open[len(r.open)-1]
	}
	if key, ok := token.(string); ok && in.object && !in.keyed {
		in.key, in.keyed, in.keyStart = tail(spaced(key)), true, span.Start
		return
	}
	in.keyed = false
	switch token {
	case json.Delim('{'), json.Delim('['):
		path := in.path
		if in.object {
			path = append(path[max(0, len(path)-pathDepth+1):len(path):len(path)], in.key)
		}
		object := token == json.Delim('{')
		r.open, r.joinable = append(r.open, container{object: object, record: !object || !in.object, path: path}), false
	case json.Delim('}'), json.Delim(']'):
		r.open, r.joinable = r.open[:len(r.open)-1], false
	default:
		r.value(in, token, span)
	}
}

func (r *jsonReader) value(in *container, token json.Token, span ground.Span) {
	lead, raw := strings.Join(in.path, " "), r.text[span.Start:span.End]
	if len(raw) > maxRecordBytes/2 {
		inner := strings.Trim(raw[:1], `"`) + raw[1:len(raw)-1] + strings.Trim(raw[len(raw)-1:], `"`)
		for _, sentence := range proseSentences(unescape(inner), span.Start+(len(raw)-len(inner))/2) {
			if sentence.Lead == "" && in.object {
				sentence.Lead = in.key + ":"
			}
			r.found = append(r.found, sentence)
		}
		r.joinable = false
		return
	}
	text := spoken(token, raw)
	if in.object {
		text, span.Start = in.key+": "+text, in.keyStart
	}
	if last := len(r.found) - 1; r.joinable && len(r.found[last].Text)+len(text) <= maxRecordBytes {
		r.found[last].Text += "; " + text
		r.found[last].End = span.End
		return
	}
	r.found, r.joinable = append(r.found, Sentence{Span: span, Lead: lead, Text: text}), in.record
}

func spoken(token json.Token, raw string) string {
	switch token {
	case true:
		return "yes"
	case false:
		return "no"
	case nil:
		return "unknown"
	}
	if text, ok := token.(string); ok {
		return Plain(text)
	}
	return raw
}

var escape = pattern.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\.`)

// unescape decodes the inside of a JSON string without moving any offset.
func unescape(raw string) string {
	return escape.ReplaceAllStringFunc(raw, func(code string) string {
		var decoded string
		if json.Unmarshal([]byte(`"`+code+`"`), &decoded) != nil {
			return code
		}
		return strings.Repeat("\x00", len(code)-len(decoded)) + decoded
	})
}

// spaced turns "outdoorSeating" and "outdoor_seating" into words.
func spaced(key string) string {
	var out strings.Builder
	lowerRun := 0
	for _, r := range key {
		if r == '_' {
			r = ' '
		}
		if unicode.IsUpper(r) && lowerRun >= 2 { // one is too few: "WiFi"
			out.WriteByte(' ')
		}
		if lowerRun++; !unicode.IsLower(r) {
			lowerRun = 0
		}
		out.WriteRune(r)
	}
	return out.String()
}
