package mapfile

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strings"
)

// Limits on an XML file. Entities that it declares are not expanded, so its size bounds its text.
const (
	maxElements = 2_000_000
	maxNesting  = 100
)

// element is a node of an XML file. Its name has no prefix, since files often leave theirs undeclared.
type element struct {
	name       string
	attributes []xml.Attr
	text       []byte
	children   []*element
	offset     int
}

func (m *Map) readXML() {
	switch root := m.parseXML(); {
	case root == nil:
	case root.name == "gpx":
		m.readGPX(root)
	case root.name == "kml" || root.name == "Document" || root.name == "Folder" || root.name == "Placemark":
		m.readKML(root)
	default:
		m.refusef(root.offset, "%s (this is XML with the root %q)", unknownFormat, printable(root.name))
	}
}

// parseXML returns the root, or nil after a fault.
func (m *Map) parseXML() *element {
	decoder := xml.NewDecoder(strings.NewReader(m.file.Text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for count := 0; ; {
		offset := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			reason := err.Error()
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				reason = syntax.Msg
			}
			m.faultf(int(decoder.InputOffset()), "this is not valid XML: %s", printable(reason))
			return nil
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if count++; count > maxElements || len(open) > maxNesting {
				m.faultf(offset, "the elements are above the limit of %d, or of %d within each other", maxElements, maxNesting)
				return nil
			}
			child := &element{name: token.Name.Local, attributes: token.Attr, offset: offset}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
	switch roots := open[0].children; len(roots) {
	case 0:
		m.faultf(0, "this is not valid XML: it has no element")
	case 1:
		return roots[0]
	default:
		m.faultf(roots[1].offset, "this is not valid XML: a second document starts here")
	}
	return nil
}

// all yields the children of a name.
func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, child := range e.children {
			if strings.EqualFold(child.name, name) && !yield(child) {
				return
			}
		}
	}
}

// child returns the first child of a name, or an empty element.
func (e *element) child(name string) *element {
	for child := range e.all(name) {
		return child
	}
	return &element{offset: e.offset}
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if strings.EqualFold(a.Name.Local, name) {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (e *element) content() string { return strings.TrimSpace(string(e.text)) }

// title returns the name that KML and GPX give to an element.
func (e *element) title() string { return printable(e.child("name").content()) }
