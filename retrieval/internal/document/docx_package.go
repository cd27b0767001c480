package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"plumbline/internal/textfile"
)

// Limits on a DOCX file. Only the parts that are read are unpacked, so pictures do not count.
const (
	maxUnpacked = 64 << 20
	maxParts    = 10_000
	maxElements = 2_000_000
	maxXMLDepth = 256
)

var (
	errOldWord   = errors.New("the file is in Word's old binary format (.doc): save it as .docx")
	errWordLock  = errors.New("the file is encrypted: save a copy without a password")
	errUnpacked  = fmt.Errorf("the file's text unpacks to more than %d MiB", maxUnpacked>>20)
	errWordParts = fmt.Errorf("the file has more than %d entries", maxParts)
)

func corruptWord(cause error) error {
	return fmt.Errorf("the file is corrupt, or not a Word document: %w", cause)
}

// element is a node of XML, named without its namespace. A nil one is empty.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       []byte
}

func (e *element) all() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

// find follows a path of names, each to the first child that has it.
func (e *element) find(names ...string) *element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.all() {
		if child.name == names[0] {
			return child.find(names[1:]...)
		}
	}
	return nil
}

func (e *element) attribute(name string) string {
	if e != nil {
		for _, a := range e.attributes {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

func (e *element) value(names ...string) string { return e.find(names...).attribute("val") }

// on reads a switch, which is on by being present unless it says otherwise.
func (e *element) on() bool {
	value := e.value()
	return e != nil && value != "0" && value != "false" && value != "off"
}

// wordPackage is the ZIP archive of a DOCX file. After a fault, which err keeps, every part is nil.
type wordPackage struct {
	files              map[string]*zip.File
	unpacked, elements int
	err                error
}

func openWordPackage(data []byte) (*wordPackage, error) {
	// Word wraps an encrypted file in the container of its old format.
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		if bytes.Contains(data, []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))) {
			return nil, errWordLock
		}
		return nil, errOldWord
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, corruptWord(err)
	}
	if len(archive.File) > maxParts {
		return nil, errWordParts
	}
	p := &wordPackage{files: map[string]*zip.File{}}
	for _, file := range archive.File {
		if file.Flags&1 != 0 {
			return nil, errWordLock
		}
		p.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return p, nil
}

// related maps each kind of part that the named one refers to, such as "styles", to its name.
func (p *wordPackage) related(name string) map[string]string {
	dir, base := path.Split(name)
	targets := map[string]string{}
	for _, relation := range p.part(dir + "_rels/" + base + ".rels").all() {
		target := relation.attribute("Target")
		if !path.IsAbs(target) {
			target = path.Join(dir, target)
		}
		targets[path.Base(relation.attribute("Type"))] = strings.TrimPrefix(target, "/")
	}
	return targets
}

// part returns the root of an XML part, or nil if there is none.
func (p *wordPackage) part(name string) *element {
	file := p.files[strings.ToLower(name)]
	if file == nil || p.err != nil {
		return nil
	}
	// The zip package refuses to unpack more than an entry declares.
	if file.UncompressedSize64 > maxUnpacked || p.unpacked+int(file.UncompressedSize64) > maxUnpacked {
		p.err = errUnpacked
		return nil
	}
	data, err := unpack(file)
	if p.unpacked += len(data); err != nil {
		p.err = corruptWord(fmt.Errorf("%.80q: %w", name, err))
		return nil
	}
	var root *element
	root, p.err = p.parse(name, textfile.Decode(data))
	return root
}

func unpack(file *zip.File) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

func (p *wordPackage) parse(name string, data []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		top := open[len(open)-1]
		if errors.Is(err, io.EOF) && len(top.children) > 0 {
			return top.children[0], nil
		}
		if err != nil {
			return nil, corruptWord(fmt.Errorf("%.80q: %w", name, err))
		}
		switch token := token.(type) {
		case xml.StartElement:
			if p.elements++; p.elements > maxElements || len(open) > maxXMLDepth {
				return nil, fmt.Errorf("the file has more than %d XML elements, or nests more than %d", maxElements, maxXMLDepth)
			}
			child := &element{name: token.Name.Local, attributes: token.Attr}
			top.children, open = append(top.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			top.text = append(top.text, token...)
		}
	}
}
