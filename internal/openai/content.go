package openai

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

func isTextPart(part gjson.Result) bool {
	switch part.Get("type").Str {
	case "text", "input_text", "output_text", "":
		return part.Get("text").Type == gjson.String
	default:
		return false
	}
}

// contentText joins the text of a content value: a string, or a list of parts.
func contentText(content gjson.Result, separator string) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, part := range content.Array() {
		if isTextPart(part) {
			texts = append(texts, part.Get("text").Str)
		} else if part.Type == gjson.String {
			texts = append(texts, part.Str)
		}
	}
	return strings.Join(texts, separator)
}

// mapText returns a content value, as raw JSON, with each of its texts changed.
// Other parts, such as images, keep their bytes.
func mapText(content gjson.Result, change func(string) string) string {
	if content.Type == gjson.String {
		if text := change(content.Str); text != content.Str {
			return string(marshal(text))
		}
	}
	if !content.IsArray() {
		return content.Raw
	}
	var parts []string
	for _, part := range content.Array() {
		raw := part.Raw
		if isTextPart(part) {
			raw = setRaw(raw, "text", mapText(part.Get("text"), change))
		} else if part.Type == gjson.String {
			raw = mapText(part, change)
		}
		parts = append(parts, raw)
	}
	return rawArray(parts)
}

// replaceText returns a content value whose whole text is the given one.
func replaceText(content gjson.Result, text string) string {
	if contentText(content, "") == "" && text != "" {
		return string(marshal(text))
	}
	return mapText(content, func(string) string {
		first := text
		text = ""
		return first
	})
}

// asideText gathers all that a message or delta says beside its answer:
// reasoning, a refusal, tool calls, and whatever a vendor adds.
func asideText(message gjson.Result) string {
	var aside strings.Builder
	message.ForEach(func(key, value gjson.Result) bool {
		switch {
		case key.Str != "content":
			gatherStrings(&aside, key.Str, value)
		case value.IsArray():
			for _, part := range value.Array() {
				if part.IsObject() && !isTextPart(part) {
					gatherStrings(&aside, "", part)
				}
			}
		case value.IsObject():
			gatherStrings(&aside, "", value)
		}
		return true
	})
	return aside.String()
}

// wordless keys hold labels and opaque data, not words for a reader.
var wordless = map[string]bool{
	"role": true, "type": true, "id": true, "call_id": true, "status": true, "format": true,
	"signature": true, "encrypted_content": true, "data": true, "image_url": true,
}

func gatherStrings(into *strings.Builder, key string, value gjson.Result) {
	switch {
	case wordless[key]:
	case value.Type == gjson.String:
		into.WriteString(value.Str)
		if key == "name" {
			into.WriteByte(' ')
		}
	case value.Type == gjson.JSON:
		value.ForEach(func(inner, item gjson.Result) bool {
			gatherStrings(into, inner.Str, item)
			return true
		})
	}
}

var escapes = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+`)

// Unescape undoes JSON's escapes wherever they stand: in tool arguments they would hide words.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string { return gjson.Parse(`"` + run + `"`).Str })
}
